import { describe, expect, test } from "vitest";
import { assemble } from "../../../compiler/bytecode/assemble.js";
import { loopTimes } from "../../../compiler/bytecode/loop-times.js";
import { Source, TestRelation } from "../../../compiler/bytecode/machine.js";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { DEFAULT_FIRMWARE } from "../../../host/sim/brick/firmware.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";
import { startOn } from "../../support/start-on.js";

const op = (name, ...args) => ({ kind: "instruction", instruction: instruction(name, ...args) });
const at = (label) => ({ kind: "label", label });
const branch = (op, label, ...args) => ({ kind: "branch", op, args, label });
const jump = (label) => branch("jump", label);
/** Variable 1 chooses the path. */
const ifSet = (label) => branch("test", label, TestRelation["!="] | Source.constant, Source.variable, 0, 1);
const wait = (ticks) => op("wait", Source.constant, ticks);
const COUNT = op("add", 0, Source.constant, 1);
const WORK = op("clearTimer", 0);

function imageOf(target, task, ...subs) {
  const chunk = (kind, number, lines) => ({ kind, number, code: assemble(lines, 6100).code });
  return { target, chunks: [chunk("task", 0, task), ...subs.map((lines, number) => chunk("sub", number, lines))] };
}
const timesOf = (image, index = 0) => [...loopTimes(image, image.chunks[index]).values()];

/** The mean time between one count and the next. */
function measuredMs({ target, chunks }, choice) {
  const brick = new VirtualBrick(DEFAULT_FIRMWARE[target]);
  const { variables } = startOn(brick, chunks);
  variables[1] = choice;
  brick.advanceTo(30_000);
  return 30_000 / variables[0];
}

describe.each(["rcx1", "rcx2"])("on %s the virtual brick takes", (target) => {
  test.each([
    ["one path", [[at(0), COUNT, WORK, jump(0)]]],
    ["two paths", [[at(0), COUNT, ifSet(1), WORK, WORK, at(1), jump(0)]]],
    ["two ways back", [[at(0), COUNT, ifSet(0), WORK, jump(0)]]],
    ["a jump into its middle", [[jump(1), at(0), WORK, at(1), COUNT, ifSet(0), WORK, jump(0)]]],
    ["two ways in", [[ifSet(1), at(0), COUNT, at(1), WORK, jump(0)]]],
    ["scattered blocks", [[at(0), jump(2), at(1), COUNT, jump(0), at(2), ifSet(1), WORK, jump(1)]]],
    [
      "a sub that may return early",
      [
        [at(0), COUNT, op("call", 0), jump(0)],
        [ifSet(0), WORK, op("return"), at(0)],
      ],
    ],
    ["a missing sub and a wait of 0", [[at(0), COUNT, op("call", 3), wait(0), jump(0)]]],
    ["a task that restarts itself", [[COUNT, op("startTask", 0), WORK]]],
  ])("the least and the most time for a loop with %s", (_, chunks) => {
    const image = imageOf(target, ...chunks);
    const [turn, ...others] = timesOf(image);
    expect([others, turn.innerLoop, turn.varyingWait]).toEqual([[], false, false]);
    expect(measuredMs(image, 1)).toBeCloseTo(turn.leastMs, 1);
    expect(measuredMs(image, 0)).toBeCloseTo(turn.mostMs, 1);
  });

  test.each([1, 2, 7])("a time within the range for a loop that waits %i ticks in a sub", (ticks) => {
    for (let work = 0; work < 6; work++) {
      const image = imageOf(target, [at(0), COUNT, op("call", 0), ...Array(work).fill(WORK), jump(0)], [wait(ticks)]);
      const [{ leastMs, mostMs }] = timesOf(image);
      expect(measuredMs(image, 0)).toBeGreaterThan(leastMs * 0.99);
      expect(measuredMs(image, 0)).toBeLessThan(mostMs * 1.01);
      expect(mostMs - leastMs).toBeLessThan(13);
    }
  });

  test("the outer loop's time plus that of each turn of the inner", () => {
    const counted = [op("pushCounter", Source.constant, 3), at(1), branch("countDown", 2), WORK, jump(1)];
    const image = imageOf(target, [at(0), COUNT, ...counted, at(2), jump(0)]);
    const [outer, inner] = timesOf(image);
    expect([outer.innerLoop, inner.innerLoop]).toEqual([true, false]);
    expect(measuredMs(image, 0)).toBeCloseTo(outer.mostMs + 3 * inner.mostMs, 1);
  });
});

describe("in rounds", () => {
  const rounds = (ms) => Math.round(ms / 2.9);
  const summary = (task, ...subs) =>
    timesOf(imageOf("rcx2", task, ...subs)).map(({ leastMs, mostMs, innerLoop, varyingWait }) =>
      [rounds(leastMs), rounds(mostMs), innerLoop && "inner", varyingWait && "varies"].filter(Boolean).join(" "),
    );
  const monitor = (label) => branch("monitor", label, Source.constant, 1);

  test.each([
    ["a backward jump that is no loop", [[jump(1), at(0), WORK, op("return"), at(1), jump(0)]], []],
    ["code that nothing reaches", [[op("stopAllTasks"), at(0), jump(0)]], []],
    ["a task that stops itself", [[at(0), op("stopTask", 0), jump(0)]], []],
    ["an empty task", [[]], []],
    ["a decrement and jump", [[at(0), branch("decrementJump", 1, 0), WORK, jump(0), at(1)]], ["3 3"]],
    ["a random wait", [[at(0), op("wait", Source.random, 9), jump(0)]], ["2 2 varies"]],
    [
      "a sub with a loop and a wait for a variable",
      [
        [at(0), op("call", 0), jump(0)],
        [at(0), op("wait", Source.variable, 0), ifSet(0)],
      ],
      ["5 5 inner varies"],
    ],
    [
      "a sub that never returns",
      [
        [at(0), op("call", 0), jump(0)],
        [at(0), jump(0)],
      ],
      [],
    ],
    ["a sub that calls itself", [[at(0), op("call", 0), jump(0)], [op("call", 0)]], []],
    [
      "a handler, which may follow any instruction of its region",
      [[at(0), monitor(1), WORK, WORK, op("endMonitor"), jump(0), at(1), WORK, WORK, jump(0)]],
      ["4 6"],
    ],
    [
      "a loop that only an event ends",
      [[at(0), monitor(2), at(1), WORK, jump(1), at(2), jump(0)]],
      ["2 4 inner", "2 2"],
    ],
    [
      "a short cut through the middle of an inner loop",
      [[at(0), ifSet(2), WORK, WORK, WORK, at(1), ifSet(0), at(2), jump(1)]],
      ["3 5 inner", "2 2"],
    ],
  ])("%s", (_, chunks, expected) => {
    expect(summary(...chunks)).toEqual(expected);
  });
});
