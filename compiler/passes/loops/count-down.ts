// Turns counted loops into the firmware's count-down loops, or else gives them a test that needs no extra jump.

import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import { costModelOf, TEST_BYTES } from "../../ir/cost-model.js";
import { addPreheader, type BlockLoop, nextBlocks } from "../../ir/graph.js";
import {
  type Block,
  constant,
  effect,
  forget,
  goto,
  type Operand,
  type Range,
  type Statement,
  type TaskCode,
  type Terminator,
  use,
  type Variable,
} from "../../ir/ir.js";
import { Liveness } from "../../ir/liveness.js";
import { isPrivate } from "../../ir/purity.js";
import { ANY, exactly, outcome, unwrappedRange, within } from "../../ir/range.js";
import { isRestartable } from "../../ir/tasks.js";
import { rangeIn } from "../../ir/value-ranges.js";
import { Writer } from "../../ir/writer.js";
import type { Plan } from "../../plan.js";
import { type CountedLoop, countedLoops } from "./counted-loops.js";

/** Firmware 0309's loop counter. NQC shows it to work one deep, in loops that are left only by running out. */
const STACKED_COUNTS: Range = { min: 0, max: 255 };
const DECREMENTED_COUNTS: Range = { min: MIN_INT + 1, max: MAX_INT };

/** Reshapes a loop. It writes into the block that leads to the header. */
type Rewrite = (writer: Writer) => void;

export function countLoopsDown(task: TaskCode, plan: Plan, tasks: readonly TaskCode[]): boolean {
  const loops = countedLoops(task);
  if (loops.length === 0) return false;
  // No measurement shows that the firmware empties the loop counters of a task that is stopped and restarted.
  const mayBeStopped = isRestartable(task, tasks);
  const liveness = new Liveness(task);
  const costs = costModelOf(task, plan.speed);
  const stacks = plan.target === "rcx1";
  const aroundStack = new Set<BlockLoop>();

  const choose = (counted: CountedLoop): Rewrite | undefined => {
    const { loop, counter, tester, latch, relation } = counted;
    const isReadLater = [...loop.nodes]
      .flatMap(nextBlocks)
      .some((next) => !loop.nodes.has(next) && liveness.before(next).has(counter));
    const counts = tripCountRange(counted);
    if (counts && !counted.usesCounter && !isReadLater) {
      const fits = (range: Range): boolean => within(range, stacks ? STACKED_COUNTS : DECREMENTED_COUNTS);
      const isAllowed = !stacks || (!mayBeStopped && !counted.hasOtherExits && !aroundStack.has(loop));
      if (isAllowed && fits({ min: Math.max(counts.min, 0), max: counts.max })) {
        for (let outer = loop.parent; outer; outer = outer.parent) aroundStack.add(outer);
        const results = resultsOf(counted, liveness);
        return (writer) => {
          for (const result of results) writer.emit(forget(result));
          if (!fits(counts)) testFirst(counted, writer);
          countDown(task, counted, writer, stacks);
        };
      }
      if (counted.tripCount === undefined && within(counts, ANY)) return (writer) => countToZero(counted, writer);
    }
    const isStrict = counted.bound.kind === "variable" && (relation === "<" || relation === ">");
    return counts && isStrict && (tester === latch || costs.at(tester) > TEST_BYTES)
      ? (writer) => runUntilEqual(counted, writer)
      : undefined;
  };

  // All is decided before anything changes, and each loop has its preheader before any is reshaped.
  const changes = loops.flatMap((counted) => {
    const change = choose(counted);
    return change ? [{ ...counted, change }] : [];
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

/** The range of the trip count, where less than 1 means none. Undefined unless it is the distance to the bound. */
function tripCountRange({
  tripCount,
  counter,
  bound,
  relation,
  step,
  facts,
  tester,
  latch,
}: CountedLoop): Range | undefined {
  if (tripCount !== undefined) return exactly(tripCount);
  const start = rangeIn(facts, use(counter));
  const limit = rangeIn(facts, bound);
  const nears = step === 1 ? relation[0] === "<" : step === -1 && relation[0] === ">";
  if (!nears || (tester === latch && outcome(start, relation, limit) !== true)) return undefined;
  const extra = relation.length - 1;
  // A counter that must pass the last number wraps, and never ends.
  if (!within({ min: limit.min + extra * step, max: limit.max + extra * step }, ANY)) return undefined;
  const { min, max } = unwrappedRange("subtract", step > 0 ? [limit, start] : [start, limit]);
  return { min: min + extra, max: max + extra };
}

function writeCount({ tripCount, counter, bound, relation, step }: CountedLoop, writer: Writer): Operand {
  if (tripCount !== undefined) return constant(tripCount);
  const distance = writer.compute("subtract", step > 0 ? [bound, use(counter)] : [use(counter), bound]);
  return writer.compute("add", [distance, constant(relation.length - 1)]);
}

/** The tester's successors as they are now: the one that stays in the loop, and the one that leaves it. */
function testerSuccessors({ tester, staysIfTrue }: CountedLoop): readonly Block[] {
  return staysIfTrue ? nextBlocks(tester) : nextBlocks(tester).toReversed();
}

/** The variables that the loop always sets for later code. With its test at the top they would seem live before it. */
function resultsOf(counted: CountedLoop, liveness: Liveness): Variable[] {
  const needed = liveness.before(counted.loop.header);
  return [...liveness.before(testerSuccessors(counted)[1])].filter(
    (variable) => !needed.has(variable) && isPrivate(variable) && variable.fixed === undefined,
  );
}

/** Skips a loop that would not run at all. */
function testFirst(counted: CountedLoop, writer: Writer): void {
  const { counter, relation, bound, tester, latch } = counted;
  if (tester !== latch) writer.require(use(counter), relation, bound, testerSuccessors(counted)[1]);
}

function decrement(target: Variable, origin: Statement["origin"]): Statement {
  return { kind: "assign", op: "subtract", target, operands: [use(target), constant(1)], origin };
}

function countDown(task: TaskCode, counted: CountedLoop, writer: Writer, stacks: boolean): void {
  const { latch, update, tester } = counted;
  const { origin } = writer;
  const [body, done] = testerSuccessors(counted);
  const count = writeCount(counted, writer);
  const left = writer.variable();
  if (stacks) writer.emit(effect("pushCounter", [], [count]));
  else writer.assign(left, "set", [count]);

  const exit: Terminator = stacks
    ? { kind: "countDown", operands: [], body, done, origin }
    : { kind: "branch", relation: "<", operands: [use(left), constant(0)], ifTrue: done, ifFalse: body, origin };
  const top: Block = { statements: [], exit };
  if (!stacks) top.statements.push(decrement(left, origin));
  task.blocks.push(top);
  latch.statements = latch.statements.filter((statement) => statement !== update);
  writer.block.exit = goto(top, origin);
  tester.exit = goto(top, origin);
}

/** A count in a variable of its own can be tested against a constant, and often takes over the bound's place. */
function countToZero(counted: CountedLoop, writer: Writer): void {
  const { latch, update, tester, test } = counted;
  const [ifTrue, ifFalse] = testerSuccessors(counted);
  const left = writer.variable();
  writer.assign(left, "set", [writeCount(counted, writer)]);
  latch.statements = latch.statements.map((statement) =>
    statement === update ? decrement(left, update.origin) : statement,
  );
  tester.exit = { ...test, relation: ">", operands: [use(left), constant(0)], ifTrue, ifFalse };
}

/** Between two variables the firmware has no `<`, and its opposite needs a jump as well. It does have `!=`. */
function runUntilEqual(counted: CountedLoop, writer: Writer): void {
  const { loop, tester, latch, test } = counted;
  const [ifTrue, ifFalse] = testerSuccessors(counted);
  testFirst(counted, writer);
  writer.block.exit = goto(tester === latch ? loop.header : ifTrue, writer.origin);
  tester.exit = { ...test, relation: "!=", ifTrue, ifFalse };
}
