// An event can end a region after any instruction, which no edge of the graph shows.
import { expect, test } from "vitest";
import { instructionsOf } from "../../support/instructions.js";
import { build, run } from "../../support/programs.js";

const START = "const out = datalog(9); const bump = whenPressed(touchSensor(1));";
const pressesAt = (...times) =>
  times.flatMap((atMs) => [
    { atMs, input: 1, raw: 50 },
    { atMs: atMs + 100, input: 1, raw: 1023 },
  ]);

test("a value that an endless region changes is computed anew in each turn", () => {
  const program = build(`${START} const base = lightSensor(2).raw();
    while (true) { let n = base + 1; runUntil(bump, () => { while (true) { out.add(n++); sleep(200); } }); }`);
  expect(run(program, { raw: [1023, 100], changes: pressesAt(500), ms: 1000 }).datalog).toEqual([
    101, 102, 103, 101, 102, 103,
  ]);
});

test("a task that an endless region starts again keeps its outer variables", () => {
  const program = build(`${START} let runs = 0; const counter = task(() => out.add(++runs));
    while (true) runUntil(bump, () => { counter.start(); while (true) sleep(200); });`);
  expect(run(program, { changes: pressesAt(300, 700), ms: 1000 }).datalog).toEqual([1, 2, 3]);
});

test("a power that a region would have replaced is set all the same", () => {
  const program = build(`${START} const m = motor("A"); m.brake();
    runUntil(bump, () => { m.setPower(2); sleep(1000); m.setPower(5); }); m.forward();`);
  expect(run(program, { changes: pressesAt(500) }).outputs[0]).toBe("forward 2");
});

test("no sub is called while a resource is held", () => {
  const tune = "const tune = () => { playTone(440, 50); sleep(90); playTone(550, 50); sleep(90); playTone(660, 50); };";
  const calls = (region) =>
    instructionsOf(build(`${START} ${tune} ${region}() => { tune(); sleep(500); tune(); });`)).filter((it) =>
      it.startsWith("call"),
    );
  expect([calls("runUntil(bump, ").length, calls('hold("sound", 1, ').length]).toEqual([2, 0]);
});
