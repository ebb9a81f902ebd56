// Checks the invariants that the passes and the back end rely on.

import { isAccess, readsOf, stepsOf, variableOf, variablesOf, writesOf } from "./def-use.js";
import { blocksInOrder, nextBlocks } from "./graph.js";
import { type Block, type Form, isCompound, type Range, type Step, type TaskCode, type Variable } from "./ir.js";
import { Liveness } from "./liveness.js";
import { printIr } from "./print.js";
import { ANY, rangeOf, within } from "./range.js";
import { closesRegion, handlersOf } from "./regions.js";

/** Throws at the first fault, naming the pass after which it was found. */
export function verifyIr(tasks: readonly TaskCode[], form: Form, pass: string): void {
  for (const task of tasks) {
    const [fault] = faultsIn(task, form, tasks);
    if (fault) throw new Error(`the IR is invalid after ${pass}: ${fault}\n${printIr([task])}`);
  }
}

function* faultsIn(task: TaskCode, form: Form, tasks: readonly TaskCode[]): Generator<string> {
  const blocks = new Set(task.blocks);
  if (blocks.size === 0) yield "the task has no entry";
  if (blocks.size < task.blocks.length) yield "a block is listed twice";
  if (!task.blocks.flatMap(nextBlocks).every((next) => blocks.has(next))) yield "an edge leads out of the task";

  const steps = stepsOf({ blocks: [...blocksInOrder(task)] });
  // Analyses key their results by step, so a copy must be a new object.
  if (new Set(steps).size < steps.length) yield "a step is in two places";
  for (const step of steps) {
    const fault = faultOf(step, form);
    if (fault) yield `${"op" in step ? step.op : step.kind} ${fault}`;
  }
  for (const { statements, exit } of handlersOf(task).keys()) {
    if (exit.kind === "guard" && !statements.some(closesRegion)) yield "a region opens inside another";
  }

  const own = variablesOf(task);
  const foreign = tasks.flatMap((other) => (other === task ? [] : [...variablesOf(other)]));
  if (foreign.some((it) => !it.volatile && own.has(it))) yield "two tasks use a variable that is not volatile";
  // Only a variable that is live at the entry can be read before it is set.
  for (const variable of new Liveness(task).before(task.blocks[0])) {
    if (isReadUnset(task, variable)) yield `${variable.name ?? "a temporary"} is read where nothing can have set it`;
  }
}

function faultOf(step: Step, form: Form): string | undefined {
  if (!operandCounts(step).includes(step.operands.length)) return `has ${step.operands.length} operands`;
  if (!step.operands.map(rangeOf).every(isWellFormed)) return "has a constant or a range that is not of 16-bit values";
  if (isAccess(step) && step.cells.length === 0) return "has no cells";
  if (form === "source") return undefined;
  if (step.kind === "assign" ? isCompound(step.op) : isAccess(step) && !step.isIndirect) return "was not expanded";
  const isThreeAddress =
    step.kind === "assign" && step.operands.length === 2 && variableOf(step.operands[0]) !== step.target;
  return form === "selected" && (isThreeAddress || step.kind === "load") ? "is not one instruction" : undefined;
}

function operandCounts(step: Step): readonly number[] {
  if (step.kind === "assign") return [step.op === "forget" ? 0 : ["set", "abs", "sign"].includes(step.op) ? 1 : 2];
  if (step.kind === "effect" && step.op === "test") return [2];
  if (step.kind === "effect" || step.kind === "probe") return [0, 1];
  return [step.kind === "branch" || step.kind === "store" ? 2 : step.kind === "load" ? 1 : 0];
}

function isWellFormed(range: Range): boolean {
  return Number.isInteger(range.min) && Number.isInteger(range.max) && range.min <= range.max && within(range, ANY);
}

/** Whether some read has no path to it from any write. A path that skips the write may be one that is never taken. */
function isReadUnset(task: TaskCode, variable: Variable): boolean {
  const handlers = handlersOf(task);
  const next = (block: Block): Block[] => [...nextBlocks(block), ...(handlers.get(block) ?? [])];
  const writes = (step: Step): boolean => writesOf(step).includes(variable);
  const reached = new Set(task.blocks.filter(({ statements }) => statements.some(writes)).flatMap(next));
  for (const block of reached) for (const successor of next(block)) reached.add(successor);
  return blocksInOrder(task).some((block) => {
    const steps = reached.has(block) ? [] : [...block.statements, block.exit];
    const first = steps.find((step) => writes(step) || readsOf(step).includes(variable));
    return first !== undefined && readsOf(first).includes(variable);
  });
}
