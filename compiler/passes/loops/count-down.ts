// Leaves the counting of a loop's turns to the firmware, or else makes its test one that can jump back by itself.
import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import { ASSIGN_BYTES, pricesOf } from "../../ir/cost.js";
import { addPreheader, type BlockLoop, nextBlocks } from "../../ir/graph.js";
import {
  type Block,
  constant,
  type Exit,
  effect,
  goto,
  type Operand,
  type Range,
  type TaskCode,
  use,
} from "../../ir/ir.js";
import { Liveness } from "../../ir/liveness.js";
import { ANY, exactly, outcome, unwrappedRange, within } from "../../ir/range.js";
import { rangeIn } from "../../ir/value-ranges.js";
import { Writer } from "../../ir/writer.js";
import type { Plan } from "../../plan.js";
import { type CountingLoop, countingLoops } from "./counting.js";

/** Firmware 0309's loop counter. NQC shows it to work one deep, in loops that are left only by running out. */
const STACKED_COUNTS: Range = { min: 0, max: 255 };
const DECREMENTED_COUNTS: Range = { min: MIN_INT + 1, max: MAX_INT };

interface Count {
  readonly range: Range;
  write(writer: Writer): Operand;
}

export function countLoopsDown(task: TaskCode, plan: Plan): void {
  const loops = countingLoops(task);
  if (loops.length === 0) return;
  const [liveness, prices] = [new Liveness(task), pricesOf(task, plan.speed)];
  const stacks = plan.target === "rcx1";
  const aroundStack = new Set<BlockLoop>();
  // All is decided before anything changes, and each loop gets its preheader before any is reshaped.
  const changes = loops.flatMap((counting): [BlockLoop, (preheader: Block) => void][] => {
    const { loop, counter, tester } = counting;
    const isReadLater = [...loop.nodes]
      .flatMap(nextBlocks)
      .some((next) => !loop.nodes.has(next) && liveness.before(next).has(counter));
    const count = counting.usesCounter || isReadLater ? undefined : countOf(counting);
    const mayStack = !counting.hasOtherExits && !aroundStack.has(loop);
    if (count && (stacks ? mayStack && within(count.range, STACKED_COUNTS) : within(count.range, DECREMENTED_COUNTS))) {
      for (let outer = loop.parent; outer; outer = outer.parent) aroundStack.add(outer);
      return [[loop, (preheader) => convert(task, counting, preheader, count, stacks)]];
    }
    const loosens = plan.spendsVariables && prices.at(tester) > 2 * ASSIGN_BYTES && isLoosenable(counting);
    return loosens ? [[loop, (preheader) => loosenBound(task, counting, preheader)]] : [];
  });
  const preheaders = changes
    .toReversed()
    .map(([loop]) => addPreheader(task, loop))
    .reverse();
  for (const [index, [, change]] of changes.entries()) change(preheaders[index]);
}

/** The tester's successors as they are now: the one that stays in the loop, and the one that leaves it. */
function waysOn({ tester, staysIfTrue }: CountingLoop): readonly Block[] {
  return staysIfTrue ? nextBlocks(tester) : nextBlocks(tester).toReversed();
}

function countOf({ turns, counter, bound, relation, step, facts, tester, latch }: CountingLoop): Count | undefined {
  if (turns !== undefined) return { range: exactly(turns), write: () => constant(turns) };
  const [start, limit] = [rangeIn(facts, use(counter)), rangeIn(facts, bound)];
  const heads = step === 1 ? relation[0] === "<" : step === -1 && relation[0] === ">";
  if (!heads || (tester === latch && outcome(start, relation, limit) !== true)) return undefined;
  const extra = relation.length - 1;
  // A counter that must pass the last number wraps, and never ends.
  if (!within({ min: limit.min + extra * step, max: limit.max + extra * step }, ANY)) return undefined;
  const distance = unwrappedRange("subtract", step > 0 ? [limit, start] : [start, limit]);
  return {
    range: { min: distance.min + extra, max: distance.max + extra },
    write: (writer) =>
      writer.compute("add", [
        writer.compute("subtract", step > 0 ? [bound, use(counter)] : [use(counter), bound]),
        constant(extra),
      ]),
  };
}

function convert(task: TaskCode, counting: CountingLoop, preheader: Block, count: Count, stacks: boolean): void {
  const { latch, update, tester } = counting;
  const { origin } = tester.exit;
  const [body, done] = waysOn(counting);
  const writer = new Writer(preheader, task.origin);
  writer.origin = origin;
  const turns = count.write(writer);
  const left = writer.variable();
  if (stacks) writer.emit(effect("pushCounter", [], [turns]));
  else writer.assign(left, "set", [turns]);

  const exit: Exit = stacks
    ? { kind: "countDown", operands: [], body, done, origin }
    : { kind: "branch", relation: "<", operands: [use(left), constant(0)], ifTrue: done, ifFalse: body, origin };
  const top: Block = { statements: [], exit };
  if (!stacks)
    top.statements.push({ kind: "assign", op: "subtract", target: left, operands: [use(left), constant(1)], origin });
  task.blocks.push(top);
  latch.statements = latch.statements.filter((statement) => statement !== update);
  preheader.exit = tester.exit = goto(top, origin);
}

/** Between two variables the firmware has no `<`, and its opposite needs a jump as well. `<= bound - 1` does not. */
function isLoosenable({ relation, bound, facts }: CountingLoop): boolean {
  const { min, max } = rangeIn(facts, bound);
  return bound.kind === "variable" && ((relation === "<" && min > MIN_INT) || (relation === ">" && max < MAX_INT));
}

function loosenBound(task: TaskCode, counting: CountingLoop, preheader: Block): void {
  const { tester, test, counter, relation, bound } = counting;
  const writer = new Writer(preheader, task.origin);
  writer.origin = test.origin;
  const last = writer.compute(relation === "<" ? "subtract" : "add", [bound, constant(1)]);
  const [ifTrue, ifFalse] = waysOn(counting);
  tester.exit = { ...test, relation: relation === "<" ? "<=" : ">=", operands: [use(counter), last], ifTrue, ifFalse };
}
