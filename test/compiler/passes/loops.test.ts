import { describe, expect, test } from "vitest";
import { findLoops } from "../../../common/graph-loops.js";
import { decode, lengthOf } from "../../../compiler/bytecode/encoding.js";
import { instructionsOf, optimised } from "../../support/instructions.js";
import { build, TARGETS } from "../../support/programs.js";

const EYE = "const eye = lightSensor(1);";

describe.each([
  ["rcx1", "countDown"],
  ["rcx2", "decrementJump"],
])("%s counts with %s", (target, op) => {
  test.each(["let i = 0; i < 20; i++", "let i = 40; i > 0; i -= 2", "let i = 1, n = eye.percent(); i <= n; i++"])(
    "for (%s)",
    (clauses) => {
      const { count } = optimised(`${EYE} for (${clauses}) { playSound(0); sleep(10); } log(1);`, target);
      expect([count(op), count("test")]).toEqual([1, 0]);
    },
  );

  test("and only forward, as it was recorded", () => {
    const program = build(`${EYE} while (true) { for (let i = eye.percent(); i > 0; i--) playSound(0); }`, { target });
    const [{ code }] = program.chunks;
    const spans = [];
    for (let address = 0; address < code.length; address += lengthOf(code[address])) {
      if (decode(code, address).op === op) spans.push(Math.sign(decode(code, address).args.at(-1) - address));
    }
    expect(spans).toEqual([1]);
  });
});

test("firmware 0309's loop counter is not nested, and not left early", () => {
  const nested = "for (let i = 0; i < 9; i++) for (let j = 0; j < 9; j++) playTone(440, 10);";
  expect(optimised(nested, "rcx1").count("pushCounter")).toBe(1);
  const early = `${EYE} for (let i = 0; i < 90; i++) { playSound(0); if (eye.raw() > 900) break; }`;
  expect(optimised(early, "rcx1").count("pushCounter")).toBe(0);
});

test("nor is it used in a task that may be restarted", () => {
  const source =
    "const beeper = task(() => { for (let i = 0; i < 90; i++) playSound(0); }); beeper.start(); sleep(50);";
  const pushes = (text) => instructionsOf(build(text, { target: "rcx1" })).filter((it) => it.startsWith("pushCounter"));
  expect([pushes(source).length, pushes(`${source} beeper.start();`).length]).toEqual([1, 0]);
});

test.each([-32768, -1, 0, 3])("a count of %i that could be anything", (turns) => {
  const { count } = optimised(`const n = opaque(${turns}); for (let i = 0; i < n; i++) playSound(0); log(1);`, "rcx2");
  expect(count("decrementJump")).toBe(1);
});

describe.each(TARGETS)("on %s", (target) => {
  test("a loop has its test at the end, and no jump", () => {
    for (const bound of ["100", "n"]) {
      const { count } = optimised(`const n = opaque(50); for (let i = 0; i < ${bound}; i++) log(i * 3);`, target);
      expect(count("jump")).toBe(0);
    }
  });

  test("nested loops stay as they are", () => {
    const source =
      "for (let i = 0; i < 9; i++) for (let j = 0; j < 9; j++) for (let k = 0; k < 9; k++) log(i + j + k);";
    const { count } = optimised(source, target);
    expect([count("log"), count("test"), count("jump")]).toEqual([1, 3, 0]);
  });

  test("what does not change is computed before the loop", () => {
    const source = `${EYE} const k = eye.percent(); do sendMessage((eye.percent() & 3) + k * 2 + 1); while (eye.raw() > 100);`;
    const { instructions } = optimised(source, target);
    const firstOf = (pattern) => instructions.findIndex((it) => pattern.test(it));
    expect(firstOf(/^multiply/)).toBeLessThan(firstOf(/^and/));
  });

  test("a short loop over an array is written out", () => {
    const source = `${EYE} const a = [0, 0, 0]; for (let i = 0; i < 3; i++) a[i] = eye.raw(); log(int16(a[0] - a[1] * a[2]));`;
    const { count } = optimised(source, target);
    expect([count("test"), count("setSource")]).toEqual([0, 0]);
  });

  test("an evenly spaced table is a formula", () => {
    expect(optimised("log([10, 20, 30, 40, 50][random(4)]);", target).count("test")).toBe(0);
  });

  test.each([
    ["wholly", 12, 0],
    ["all but one", 11, 1],
  ])("an array that a loop fills %s keeps only the first values that are read", (_, filled, kept) => {
    const source = `${EYE} const a = new Array<number>(12).fill(77);
      for (let i = 0; i < ${filled}; i++) a[i] = (eye.raw() * eye.percent() + i) % 1000 * 3 - eye.raw() * eye.raw() % 7 + (eye.raw() ^ eye.raw());
      log(a[random(11)]);`;
    expect(optimised(source, target).count(/^set .*, 77$/)).toBe(kept);
  });
});

test("an index is a pointer on rcx2, and a search on rcx1", () => {
  const source = "const a = [5, 1, 8, 2, 9, 3, 7, 4]; a[random(7)] = 6; log(a[random(7)]);";
  expect(TARGETS.map((target) => optimised(source, target).count("test"))).toEqual([14, 0]);
});

test("an array may fill the globals and go on into the task's locals", () => {
  const source = `const a = new Array<number>(40).fill(1); for (let i = 0; i < 40; i++) a[i] += i; sendMessage(a[random(39)]);`;
  expect(instructionsOf(build(source)).filter((it) => it.startsWith("test"))).toHaveLength(1);
});

test("loops are found whatever way leads into them", () => {
  const graph = { a: "cb", b: "c", c: "d", d: "cbe", e: "e" };
  const loops = findLoops("a", (node) => [...graph[node]]);
  expect(loops.map(({ nodes, parent }) => [[...nodes].sort().join(""), parent?.header])).toEqual([
    ["bcd", undefined],
    ["e", undefined],
    ["cd", "b"],
  ]);
});

test("firmware 0309's loop counter takes a random count through a variable", () => {
  const { instructions } = optimised("for (let n = random(9); n > 0; n--) playSound(0);", "rcx1");
  expect(instructions.filter((it) => it.startsWith("pushCounter"))).toEqual([
    expect.stringMatching(/^pushCounter var/),
  ]);
});

test.each(TARGETS)("what a counted loop leaves for later code needs no copy on %s", (target) => {
  const source = (step) =>
    `${EYE} let most = 0; for (let i = 0; i < 50; i++) { const seen = eye.raw(); ${step} } log(most);`;
  const [byMath, byHand] = ["most = Math.max(most, seen);", "if (most < seen) most = seen;"].map((step) =>
    optimised(source(step), target),
  );
  expect(byMath.size).toBe(byHand.size);
});

test.each(TARGETS)("a state variable becomes jumps in a loop with a test of its own on %s", (target) => {
  const source = `${EYE} let state = 0;
    while (eye.raw() > 100) {
      switch (state) {
        case 0: playSound(0); if (eye.raw() > 500) state = 1; break;
        case 1: playSound(1); if (eye.raw() < 500) state = 2; break;
        default: playSound(2); sleep(50); state = 0;
      }
    }
    playSound(3);`;
  expect(optimised(source, target).count(/^test.*var\[/)).toBe(0);
});
