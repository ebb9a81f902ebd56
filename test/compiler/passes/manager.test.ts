import { describe, expect, test } from "vitest";
import { constant, effect, goto, newBlock, set, temporary, use } from "../../../compiler/ir/ir.js";
import { verifyIr } from "../../../compiler/ir/verify.js";
import { PassManager } from "../../../compiler/passes/manager.js";
import { plansFor } from "../../../compiler/plan.js";

const [PLAN] = plansFor("rcx2", false);
const x = temporary();
const y = temporary();
const block = (statements, exit = newBlock().exit) => ({ statements, exit });
const taskOf = (...blocks) => ({ number: 0, name: "main", blocks });
const straight = (...statements) => taskOf(block([set(x, constant(1)), ...statements]));
const assign = (op, ...operands) => ({ kind: "assign", op, target: y, operands });
const beep = () => effect("playSound", [1]);
const branch = (ifTrue, ifFalse) => ({ kind: "branch", relation: "<", operands: [use(x), use(x)], ifTrue, ifFalse });

describe("the pass manager", () => {
  /** A pass that drops one statement a run, while more than `least` are left. */
  const dropping = (name, least, runs) => ({
    name,
    run({ blocks: [{ statements }] }) {
      runs.push(name);
      return statements.length > least && statements.pop() !== undefined;
    },
  });
  const beeps = (count) => taskOf(block(Array.from({ length: count }, beep)));
  const run = (phase, tasks, options = {}) => new PassManager(tasks, PLAN, { verifiesIr: true, ...options }).run(phase);

  test.each([
    ["until nothing changes", 8, 4],
    ["no more than its bound", 2, 2],
  ])("repeats a phase %s", (_, maxRounds, count) => {
    const runs = [];
    run({ maxRounds, passes: [dropping("a", 0, runs)] }, [beeps(3)]);
    expect(runs).toHaveLength(count);
  });

  test("skips an idle pass until the task changes", () => {
    const runs = [];
    const idle = dropping("idle", 9, runs);
    run({ passes: [idle, idle, dropping("busy", 0, runs), idle] }, [beeps(1)]);
    expect(runs).toEqual(["idle", "busy", "idle"]);
  });

  test("cleans up only the tasks that changed", () => {
    const tasks = [beeps(2), beeps(3)];
    run({ passes: [dropping("a", 2, [])], cleanUp: dropping("b", 0, []) }, tasks);
    expect(tasks.map(({ blocks }) => blocks[0].statements.length)).toEqual([2, 1]);
  });

  test("prints after the named pass only", () => {
    const printed = [];
    const printAfter = { pass: "a", print: (text) => printed.push(text) };
    run({ passes: [dropping("a", 0, []), dropping("b", 0, [])] }, [beeps(2)], { printAfter });
    expect(printed).toEqual(["; after a\ntask 0 main\nb0:\n  playSound 1\n  stop"]);
  });

  test("names a pass that hides a change, or breaks the IR", () => {
    const adding = (result) => ({
      name: "bad",
      run: ({ blocks }) => blocks[0].statements.push(assign("add")) && result,
    });
    expect(() => run(adding(false), [beeps(1)])).toThrow("bad changed task main but reported no change");
    expect(() => run(adding(true), [beeps(1)])).toThrow("invalid after bad: add has 0 operands");
  });
});

describe("the verifier", () => {
  function arms(first, second, after) {
    const join = block(after);
    const both = [first, second].map((statements) => block(statements, goto(join)));
    return taskOf(block([set(x, constant(1))], branch(...both)), ...both, join);
  }
  function nestedRegions() {
    const end = newBlock();
    const guard = (body) => block([], { kind: "guard", op: "monitor", mask: 1, operands: [], body, handler: end });
    const inner = guard(end);
    return taskOf(guard(inner), inner, end);
  }
  const twice = (item) => [item, item];
  const load = (more) => ({ kind: "load", target: y, operands: [use(x)], cells: [constant(1)], ...more });

  test.each([
    ["has no entry", "source", [taskOf()]],
    ["a block is listed twice", "source", [taskOf(...twice(newBlock()))]],
    ["an edge leads out of the task", "source", [taskOf(block([], goto(newBlock())))]],
    ["a step is in two places", "source", [straight(...twice(beep()))]],
    ["a region opens inside another", "source", [nestedRegions()]],
    ["abs has 2 operands", "source", [straight(assign("abs", use(x), use(x)))]],
    ["not of 16-bit values", "source", [straight(set(y, constant(40000)))]],
    ["not of 16-bit values", "source", [straight(set(y, { ...use(x), range: { min: 1, max: 0 } }))]],
    ["load has no cells", "source", [straight(load({ cells: [] }))]],
    ["two tasks use a variable", "source", [straight(), straight()]],
    ["nothing can have set it", "source", [straight(assign("abs", use(y)))]],
    ["nothing can have set it", "source", [arms([set(y, use(x))], [set(x, use(y))], [])]],
    ["xor was not expanded", "expanded", [straight(assign("xor", use(x), use(x)))]],
    ["load was not expanded", "expanded", [straight(load())]],
    ["add is not one instruction", "selected", [straight(assign("add", use(x), use(x)))]],
  ])("finds: %s", (fault, form, tasks) => {
    expect(() => verifyIr(tasks, form, "test")).toThrow(fault);
  });

  test("accepts a read that a write reaches on only one path", () => {
    expect(() => verifyIr([arms([set(y, use(x))], [], [set(x, use(y))])], "source", "test")).not.toThrow();
  });
});
