import { describe, expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { millimetresAt } from "../support/oracle/devices.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, run, sourceFile, TARGETS } from "../support/programs.js";

const mappingOf = (...pairs) => {
  const points = pairs.map(([raw, millimetres]) => ({ raw, millimetres }));
  return { near: points[0], between: points.slice(1, -1), far: points.at(-1) };
};
const written = (...pairs) => JSON.stringify(mappingOf(...pairs));
const CURVED = mappingOf([820, 100], [451, 200], [250, 401], [140, 800]);

test("a range sensor reads once a call, powered or not, as in Node", () => {
  const source = `const all = [rangeSensor(1), rangeSensor(2, ${JSON.stringify(CURVED)}),
      rangeSensor(3, ${written([1023, 0], [1020, 29999])}, { powered: false })];
    for (let i = 0; i < 9; i++) log(all[i % 3].millimetres());
    log(all[0].millimetres() - all[0].millimetres() + all[1].raw());`;
  const lines = expectSameAsJs(source, undefined, { scripts: [[1]] });
  expect(lines.filter((line) => line.startsWith("read"))).toHaveLength(12);
});

describe.each(TARGETS)("on %s", (target) => {
  test("the default mapping is linear, and stops at its ends", () => {
    const program = build(
      "const out = datalog(3); for (const n of [1, 2, 3] as const) out.add(rangeSensor(n).millimetres());",
      { target },
    );
    expect(run(program, { raw: [100, 550, 1000] }).datalog).toEqual([0, 150, 300]);
    expect(run(program, { raw: [0, 102, 1023] }).datalog).toEqual([0, 1, 300]);
  });

  test("a fraction in a mapping is rounded, as any argument is", () => {
    const program = build(`datalog(1).add(rangeSensor(1, ${written([100, 0], [900, 2.5])}).millimetres());`, {
      target,
    });
    expect(run(program, { raw: [1000] }).datalog).toEqual([3]);
  });

  test.each([
    ["a curved one", CURVED],
    ["the largest remainders", mappingOf([0, 7], [1023, 29162])],
  ])("every raw level is rounded exactly, with no overflow: %s", (_, mapping) => {
    const source = `const eye = rangeSensor(1, ${JSON.stringify(mapping)}), out = datalog(1024);
      for (let i = 0; i < 1024; i++) { waitUntil(() => eye.raw() === i); out.add(eye.millimetres()); }`;
    const levels = Array.from({ length: 1024 }, (_, raw) => raw);
    const changes = levels.map((raw) => ({ atMs: 200 * raw, input: 1, raw }));
    const { datalog, warnings } = run(build(source, { target }), { changes, ms: 205_000 });
    expect(datalog).toEqual(levels.map((raw) => millimetresAt(raw, mapping)));
    expect(warnings).toEqual([]);
  });
});

test.each([
  [`rangeSensor(1, ${written([100, 0], [1024, 300])})`, "RCX3004", /far.raw is 1024/],
  [`rangeSensor(1, ${written([100, -1], [900, 300])})`, "RCX3004", /near.millimetres is -1/],
  [`rangeSensor(1, ${written([100, 300], [900, 0])})`, "RCX3005", /far, at 0 mm, is no farther than near/],
  [`rangeSensor(1, ${written([100, 0], [100, 300])})`, "RCX3005", /stays/],
  [`rangeSensor(1, ${written([100, 0], [600, 80], [500, 300])})`, "RCX3005", /turns back from 600 at between\[0\]/],
  [`rangeSensor(1, ${written(...Array.from({ length: 17 }, (_, i) => [i, i]))})`, "RCX3005", /15 points/],
  [
    "rangeSensor(1, { near: { raw: random(9), millimetres: 0 }, far: { raw: 99, millimetres: 9 } })",
    "RCX2008",
    /near.raw/,
  ],
  ["rangeSensor(1); lightSensor(1)", "RCX4007", /already has a range sensor/],
])("%s is refused", (source, code, message) => {
  expect(compile(sourceFile(source)).diagnostics).toMatchObject([{ code, message: expect.stringMatching(message) }]);
});
