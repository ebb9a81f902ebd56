// The passes, in order. None drops, repeats or reorders a reading, a wait or an effect that can be seen.
import { stepsOf, type TaskCode, variableOf } from "../ir/ir.js";
import { rangeOf } from "../ir/range.js";
import { ValueRanges } from "../ir/value-ranges.js";
import type { Plan } from "../plan.js";
import { boundSharedVariables, handOverVariables, isRestartable } from "./across-tasks.js";
import { applyRanges } from "./apply-ranges.js";
import { removeDeadCode } from "./dead-code.js";
import { expandOperations } from "./expand.js";
import { markInterruptible } from "./interruptible.js";
import { countLoopsDown } from "./loops/count-down.js";
import { forgetFilledArrays } from "./loops/filled-arrays.js";
import { unrollLoops } from "./loops/unroll.js";
import { mergeHeads } from "./merge-heads.js";
import { hoistInvariants, sinkComputations } from "./move-code.js";
import { trimOutputCommands } from "./outputs/commands.js";
import { precomputeResults } from "./precompute.js";
import { propagate } from "./propagate.js";
import { retarget } from "./retarget.js";
import { assumeSelections, computeSelections } from "./selections.js";
import { simplifyFlow } from "./simplify-flow.js";
import { splitVariables } from "./split-variables.js";
import { placeTables } from "./tables/indirect.js";
import { computeEvenTables, searchTables } from "./tables/search.js";
import { threadJumps } from "./thread.js";

const MAX_ROUNDS = 8;
const MAX_UNROLLED_DEPTH = 3;

export function optimise(tasks: readonly TaskCode[], plan: Plan): void {
  for (const task of tasks) simplifyFlow(task);
  if (plan.optimises) handOverVariables(tasks);
  for (const task of tasks) markInterruptible(task);
  if (plan.optimises) for (const task of tasks) simplifyAsWritten(task, plan);

  const signatures = tasks.map(signatureOf);
  if (plan.optimises) boundSharedVariables(tasks);
  for (const task of tasks) computeEvenTables(task);
  if (plan.target === "rcx2" && plan.spendsVariables) placeTables(tasks, plan);
  for (const [index, task] of tasks.entries()) {
    searchTables(task);
    expandOperations(task);
    if (plan.optimises) simplify(task, plan, signatures[index]);
  }

  if (plan.optimises) trimOutputCommands(tasks);
  for (const task of tasks) {
    simplifyFlow(task);
    if (plan.optimises) {
      improveLoops(task, plan, isRestartable(task, tasks));
      assumeSelections(task);
      simplifyFlow(task);
    }
    retarget(task, plan);
  }
}

/** While operators and table accesses are still as the user wrote them. */
function simplifyAsWritten(task: TaskCode, plan: Plan): void {
  // Most of what lowering leaves is names for values, and the analyses are much quicker without them.
  removeDeadCode(task);
  simplifyFlow(task);
  for (let depth = 0; depth === 0 || (depth <= MAX_UNROLLED_DEPTH && unrollLoops(task, plan)); depth++) {
    retarget(task, plan);
    splitVariables(task);
    runRound(task, plan, { isFirst: true, findsSelections: true });
    simplify(task, plan, undefined, true);
  }
  forgetFilledArrays(task);
}

/** Last, since a loop that counts down no longer shows its range of turns. */
function improveLoops(task: TaskCode, plan: Plan, mayBeCut: boolean): void {
  const signature = signatureOf(task);
  if (plan.spendsVariables) hoistInvariants(task, plan.speed);
  countLoopsDown(task, plan, mayBeCut);
  simplify(task, plan, signature);
}

/** Runs rounds while they change the task. `settled` is a signature at which it needs none. */
function simplify(task: TaskCode, plan: Plan, settled: number | undefined, findsSelections: boolean = false): void {
  for (let round = 0, last = settled; round < MAX_ROUNDS; round++) {
    const signature = signatureOf(task);
    if (signature === last) return;
    last = signature;
    if (round === 0) simplifyFlow(task);
    retarget(task, plan);
    if (round < 2) splitVariables(task);
    runRound(task, plan, { isFirst: false, findsSelections });
  }
}

/** The first round leaves branches whole, until their tests have been simplified and their clamps found. */
function runRound(
  task: TaskCode,
  plan: Plan,
  { isFirst, findsSelections }: Record<"isFirst" | "findsSelections", boolean>,
): void {
  propagate(task, plan);
  const ranges = new ValueRanges(task, removeDeadCode(task));
  if (!isFirst) threadJumps(task, ranges, plan.speed);
  applyRanges(task, ranges);
  simplifyFlow(task);
  if (findsSelections && computeSelections(task, !isFirst)) simplifyFlow(task);
  if (!isFirst) {
    precomputeResults(task);
    mergeHeads(task);
  }
  sinkComputations(task);
}

/** Changes with nearly every change to the task, which is enough to tell when to stop. */
function signatureOf(task: TaskCode): number {
  let hash = 0;
  for (const step of stepsOf(task)) {
    hash = Math.imul(hash, 31) + step.kind.length + ("op" in step ? step.op.length : 0);
    for (const operand of step.operands) {
      const { min, max } = variableOf(operand)?.range ?? rangeOf(operand);
      hash = Math.imul(hash, 31) + min + 7 * max;
    }
  }
  return hash;
}
