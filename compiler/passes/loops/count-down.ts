// Leaves the counting of a loop's turns to the firmware, or else gives it a test that can jump back by itself.

import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import { pricesOf, TEST_BYTES } from "../../ir/cost.js";
import { addPreheader, type BlockLoop, nextBlocks } from "../../ir/graph.js";
import {
  type Block,
  constant,
  type Exit,
  effect,
  forget,
  goto,
  type Operand,
  type Range,
  type Statement,
  type TaskCode,
  use,
  type Variable,
} from "../../ir/ir.js";
import { Liveness } from "../../ir/liveness.js";
import { isPrivate } from "../../ir/purity.js";
import { ANY, exactly, outcome, unwrappedRange, within } from "../../ir/range.js";
import { rangeIn } from "../../ir/value-ranges.js";
import { Writer } from "../../ir/writer.js";
import type { Plan } from "../../plan.js";
import { isRestartable } from "../across-tasks.js";
import { type CountingLoop, countingLoops } from "./counting.js";

/** Firmware 0309's loop counter. NQC shows it to work one deep, in loops that are left only by running out. */
const STACKED_COUNTS: Range = { min: 0, max: 255 };
const DECREMENTED_COUNTS: Range = { min: MIN_INT + 1, max: MAX_INT };

/** Reshapes a loop. It writes into the block that leads to the header. */
type Change = (writer: Writer) => void;

export function countLoopsDown(task: TaskCode, plan: Plan, tasks: readonly TaskCode[]): boolean {
  const loops = countingLoops(task);
  if (loops.length === 0) return false;
  // No measurement shows that the firmware empties the loop counters of a task that is stopped and restarted.
  const mayBeCut = isRestartable(task, tasks);
  const [liveness, prices] = [new Liveness(task), pricesOf(task, plan.speed)];
  const stacks = plan.target === "rcx1";
  const aroundStack = new Set<BlockLoop>();

  const choose = (counting: CountingLoop): Change | undefined => {
    const { loop, counter, tester, latch, relation } = counting;
    const isReadLater = [...loop.nodes]
      .flatMap(nextBlocks)
      .some((next) => !loop.nodes.has(next) && liveness.before(next).has(counter));
    const counts = countsOf(counting);
    if (counts && !counting.usesCounter && !isReadLater) {
      const fits = (range: Range): boolean => within(range, stacks ? STACKED_COUNTS : DECREMENTED_COUNTS);
      const isAllowed = !stacks || (!mayBeCut && !counting.hasOtherExits && !aroundStack.has(loop));
      if (isAllowed && fits({ min: Math.max(counts.min, 0), max: counts.max })) {
        for (let outer = loop.parent; outer; outer = outer.parent) aroundStack.add(outer);
        const results = resultsOf(counting, liveness);
        return (writer) => {
          for (const result of results) writer.emit(forget(result));
          if (!fits(counts)) testFirst(counting, writer);
          countDown(task, counting, writer, stacks);
        };
      }
      if (counting.turns === undefined && within(counts, ANY)) return (writer) => countToZero(counting, writer);
    }
    const isStrict = counting.bound.kind === "variable" && (relation === "<" || relation === ">");
    return counts && isStrict && (tester === latch || prices.at(tester) > TEST_BYTES)
      ? (writer) => runUntilEqual(counting, writer)
      : undefined;
  };

  // All is decided before anything changes, and each loop has its preheader before any is reshaped.
  const changes = loops.flatMap((counting) => {
    const change = choose(counting);
    return change ? [{ ...counting, change }] : [];
  });
  const preheaders = new Map(changes.toReversed().map(({ loop }) => [loop, addPreheader(task, loop)]));
  for (const { loop, test, change } of changes) {
    const writer = new Writer(preheaders.get(loop) ?? loop.header, task.origin);
    writer.origin = test.origin;
    change(writer);
    task.blocks.push(...writer.blocks.slice(1));
  }
  return changes.length > 0;
}

/** How many turns it takes, where less than 1 means none. Nothing if that is not just the distance to the bound. */
function countsOf({ turns, counter, bound, relation, step, facts, tester, latch }: CountingLoop): Range | undefined {
  if (turns !== undefined) return exactly(turns);
  const [start, limit] = [rangeIn(facts, use(counter)), rangeIn(facts, bound)];
  const nears = step === 1 ? relation[0] === "<" : step === -1 && relation[0] === ">";
  if (!nears || (tester === latch && outcome(start, relation, limit) !== true)) return undefined;
  const extra = relation.length - 1;
  // A counter that must pass the last number wraps, and never ends.
  if (!within({ min: limit.min + extra * step, max: limit.max + extra * step }, ANY)) return undefined;
  const { min, max } = unwrappedRange("subtract", step > 0 ? [limit, start] : [start, limit]);
  return { min: min + extra, max: max + extra };
}

function writeCount({ turns, counter, bound, relation, step }: CountingLoop, writer: Writer): Operand {
  if (turns !== undefined) return constant(turns);
  const distance = writer.compute("subtract", step > 0 ? [bound, use(counter)] : [use(counter), bound]);
  return writer.compute("add", [distance, constant(relation.length - 1)]);
}

/** The tester's successors as they are now: the one that stays in the loop, and the one that leaves it. */
function waysOn({ tester, staysIfTrue }: CountingLoop): readonly Block[] {
  return staysIfTrue ? nextBlocks(tester) : nextBlocks(tester).toReversed();
}

/** What the loop is sure to set for later code. Once its test is at the top, they would seem to be needed before it. */
function resultsOf(counting: CountingLoop, liveness: Liveness): Variable[] {
  const needed = liveness.before(counting.loop.header);
  return [...liveness.before(waysOn(counting)[1])].filter(
    (variable) => !needed.has(variable) && isPrivate(variable) && variable.fixed === undefined,
  );
}

/** Skips a loop that would not run at all. */
function testFirst(counting: CountingLoop, writer: Writer): void {
  const { counter, relation, bound, tester, latch } = counting;
  if (tester !== latch) writer.require(use(counter), relation, bound, waysOn(counting)[1]);
}

function decrement(target: Variable, origin: Statement["origin"]): Statement {
  return { kind: "assign", op: "subtract", target, operands: [use(target), constant(1)], origin };
}

function countDown(task: TaskCode, counting: CountingLoop, writer: Writer, stacks: boolean): void {
  const { latch, update, tester } = counting;
  const { origin } = writer;
  const [body, done] = waysOn(counting);
  const [count, left] = [writeCount(counting, writer), writer.variable()];
  if (stacks) writer.emit(effect("pushCounter", [], [count]));
  else writer.assign(left, "set", [count]);

  const exit: Exit = stacks
    ? { kind: "countDown", operands: [], body, done, origin }
    : { kind: "branch", relation: "<", operands: [use(left), constant(0)], ifTrue: done, ifFalse: body, origin };
  const top: Block = { statements: [], exit };
  if (!stacks) top.statements.push(decrement(left, origin));
  task.blocks.push(top);
  latch.statements = latch.statements.filter((statement) => statement !== update);
  writer.block.exit = tester.exit = goto(top, origin);
}

/** A count in a variable of its own can be tested against a constant, and often takes over the bound's place. */
function countToZero(counting: CountingLoop, writer: Writer): void {
  const { latch, update, tester, test } = counting;
  const [ifTrue, ifFalse] = waysOn(counting);
  const left = writer.variable();
  writer.assign(left, "set", [writeCount(counting, writer)]);
  latch.statements = latch.statements.map((statement) =>
    statement === update ? decrement(left, update.origin) : statement,
  );
  tester.exit = { ...test, relation: ">", operands: [use(left), constant(0)], ifTrue, ifFalse };
}

/** Between two variables the firmware has no `<`, and its opposite needs a jump as well. It does have `!=`. */
function runUntilEqual(counting: CountingLoop, writer: Writer): void {
  const { loop, tester, latch, test } = counting;
  const [ifTrue, ifFalse] = waysOn(counting);
  testFirst(counting, writer);
  writer.block.exit = goto(tester === latch ? loop.header : ifTrue, writer.origin);
  tester.exit = { ...test, relation: "!=", ifTrue, ifFalse };
}
