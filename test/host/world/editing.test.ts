import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { changesBetween, withChanges } from "../../../host/world/editing/changes.js";

const LOT = `version: 1
grid: { columns: 4, rows: 3 }
oneWay:
  - "0,1:1,1" # by the door
# Levels from Monday: floor 701, tape 833
# The spare tape is in the cupboard

# These exist only in simulation.
cars:
  - road: "2,0:3,0"
  # the red one
# The stops
places: { gate: "0,0" }
# rides:
#   - { from: gate, to: "3,2" }
`;

function edited(text, keys) {
  const before = parse(text);
  return withChanges(text, "lot.yaml", changesBetween(before, { ...before, ...keys }));
}

test.each([
  [{ cars: [] }, 'cars:\n  - road: "2,0:3,0"\n', ""],
  [{ oneWay: ["1,1:0,1"] }, "0,1:1,1", "1,1:0,1"],
  [{ oneWay: [] }, 'oneWay:\n  - "0,1:1,1" #', "  #"],
  [{ cars: [{ road: "2,0:3,0" }, { road: "0,0:1,0" }] }, "red one\n", 'red one\n  - { road: "0,0:1,0" }\n'],
  [{ places: { "north, east": "0,0" } }, "{ gate", '{ "north, east"'],
  [{ missing: ["0,0:1,0"] }, /$/, 'missing:\n  - "0,0:1,0"\n'],
])("the edit %j changes only its own text", (keys, from, to) => {
  expect(edited(LOT, keys)).toBe(LOT.replace(from, to));
});

test("an explicit key and a folded text are edited too", () => {
  const text = "version: 1\nplaces:\n  ? gate # key\n  : 0,0\n  exit: >- # folded\n    1,1\n";
  expect(edited(text, { places: { exit: "2,2" } })).toBe("version: 1\nplaces:\n  # key\n  exit: 2,2 # folded\n");
});

test("rides keep their order and their repeats", () => {
  const [a, b] = [
    { from: "a", to: "b" },
    { from: "c", to: "d" },
  ];
  const text = "version: 1\nrides:\n  - { from: a, to: b }\n  - { from: c, to: d } # late\n";
  expect(edited(text, { rides: [b, a, a] })).toBe(
    `version: 1\nrides:\n  - { from: c, to: d } # late\n${"  - { from: a, to: b }\n".repeat(2)}`,
  );
});

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const filled = (model) => some(model).filter((it) => Object.keys(it).length > 0);
const listOf = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const road = fc.constantFrom("0,0:1,0", "1,0:0,0", "1,1:1,2", "2,0:3,0");
const name = fc.constantFrom("gate", "a # b", "1,1", "7", "it's", "two\nlines");
const number = fc.nat(3);
const world = some({
  grid: filled({ columns: number, rows: number }),
  oneWay: listOf(road),
  places: fc.dictionary(name, name, { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
  cars: listOf(filled({ road, along: number, moves: listOf(filled({ at: number, road })) })),
  rides: listOf(filled({ from: name, to: name })),
  robots: fc.tuple(filled({ start: name, calibration: filled({ speed: number, leftEye: filled({ tape: number }) }) })),
  cameras: fc.tuple(filled({ source: name, corners: listOf(fc.tuple(number, number)) })),
}).map((keys) => ({ version: 1, ...keys }));

/** Writes a lot in a mixture of all of YAML's layouts, with numbered comments wherever one may stand. */
function writtenByHand(lot, choices) {
  let [turn, count] = [0, 0];
  const pick = (n) => choices[turn++ % choices.length] % n;
  const remark = () => `# note ${count++}`;
  const lineEnd = () => {
    const beside = pick(3) === 0 ? ` ${remark()}` : "";
    const below = pick(4) === 0 ? `${pick(3) === 0 ? "\n" : ""}${" ".repeat(2 * pick(3))}${remark()}\n` : "";
    return `${beside}\n${below}`;
  };
  const scalar = (value) => (/^[a-z]+$/i.test(value) ? value : JSON.stringify(value));
  const entriesOf = (value) =>
    Object.entries(value).map(([key, it]) => [Array.isArray(value) ? "" : `${scalar(key)}:`, it]);
  const flow = (value, margin) => {
    if (typeof value !== "object") return scalar(value);
    const isTall = pick(3) === 0;
    const gap = () => (isTall ? `${lineEnd().replace(/^#/gm, " #")}${margin}  ` : " ");
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const entries = entriesOf(value).map(([key, it]) => `${gap()}${key && `${key} `}${flow(it, margin)}`);
    return `${open}${entries.join(",")}${pick(4) === 0 ? "," : ""}${gap()}${close}`;
  };
  const block = (value, margin) =>
    entriesOf(value)
      .map(([key, it]) => {
        const head = margin + (key || "-");
        if (typeof it !== "object" || pick(3) === 0) return `${head} ${flow(it, margin)}${lineEnd()}`;
        if (!key && pick(3) > 0) return `${head} ${block(it, `${margin}  `).trimStart()}`;
        return head + lineEnd() + block(it, key && Array.isArray(it) && pick(3) === 0 ? margin : `${margin}  `);
      })
      .join("");
  return block(lot, "");
}

/** Only the order of rides means anything. */
function meaningOf({ oneWay = [], cars = [], ...rest }) {
  const spelt = (item) => JSON.stringify(item, ["road", "along", "moves", "at"]);
  return { ...rest, oneWay: oneWay.toSorted(), cars: cars.map(spelt).sort() };
}

test("no edit loses, reorders or indents a comment, or touches a key that it does not change", () => {
  const choices = fc.array(fc.nat(11), { minLength: 41, maxLength: 41 });
  const property = fc.property(world, world, fc.boolean(), choices, (before, other, isPartial, picks) => {
    const after = isPartial ? { ...before, ...other } : other;
    const text = writtenByHand(before, picks);
    const saved = withChanges(text, "lot.yaml", changesBetween(before, after));
    const both = `${text}\n${saved}`;
    expect(meaningOf(parse(saved)), both).toEqual(meaningOf(after));
    expect(saved.match(/# note \d+/g), both).toEqual(text.match(/# note \d+/g));
    expect(saved.split("\n"), both).toEqual(expect.arrayContaining(text.match(/^ *#.*/gm) ?? []));
    for (const key of Object.keys(before).filter((it) => before[it] === after[it]))
      expect(saved).toContain(new RegExp(`^${key}:.*\n([ #-].*\n|\n)*`, "m").exec(text)[0].trimEnd());
  });
  fc.assert(property, { seed: 14, numRuns: 25, endOnFailure: true });
});
