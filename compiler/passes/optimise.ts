// The passes, in order. None drops, repeats or reorders a reading, a wait or an effect that can be seen.
import { stepsOf, type TaskCode } from "../ir/ir.js";
import { rangeOf } from "../ir/range.js";
import { ValueRanges } from "../ir/value-ranges.js";
import type { Plan } from "../plan.js";
import { boundSharedVariables, handOverVariables } from "./across-tasks.js";
import { applyRanges } from "./apply-ranges.js";
import { recogniseClamps } from "./clamps.js";
import { removeDeadCode } from "./dead-code.js";
import { expandOperations } from "./expand.js";
import { markInterruptible } from "./interruptible.js";
import { countLoopsDown } from "./loops/count-down.js";
import { forgetFilledArrays } from "./loops/filled-arrays.js";
import { unrollLoops } from "./loops/unroll.js";
import { hoistInvariants, sinkComputations } from "./move-code.js";
import { trimOutputCommands } from "./outputs/commands.js";
import { propagate } from "./propagate.js";
import { retarget } from "./retarget.js";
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
  if (plan.optimises) simplifyWhole(tasks, plan);

  for (const task of tasks) computeEvenTables(task);
  if (plan.target === "rcx2" && plan.spendsVariables) placeTables(tasks, plan);
  for (const task of tasks) {
    searchTables(task);
    expandOperations(task);
    if (plan.optimises) simplify(task, plan, false);
  }
  if (plan.optimises) trimOutputCommands(tasks);
  for (const task of tasks) {
    if (plan.optimises) improveLoops(task, plan);
    simplifyFlow(task);
    retarget(task, plan);
  }
}

/** While operators and table accesses are still as the user wrote them. */
function simplifyWhole(tasks: readonly TaskCode[], plan: Plan): void {
  for (const task of tasks) {
    simplify(task, plan, true);
    for (let depth = 0; depth < MAX_UNROLLED_DEPTH && unrollLoops(task, plan); depth++) simplify(task, plan, true);
    forgetFilledArrays(task);
  }
  boundSharedVariables(tasks);
}

/** Last, since a loop that counts down no longer shows its range of turns. */
function improveLoops(task: TaskCode, plan: Plan): void {
  simplifyFlow(task);
  const before = signatureOf(task);
  if (plan.spendsVariables) hoistInvariants(task, plan.speed);
  countLoopsDown(task, plan);
  if (signatureOf(task) !== before) simplify(task, plan, false);
}

function simplify(task: TaskCode, plan: Plan, makesCompounds: boolean): void {
  simplifyFlow(task);
  for (
    let [round, signature] = [0, Number.NaN];
    round < MAX_ROUNDS && (signature !== signatureOf(task) || (makesCompounds && round === 1));
    round++
  ) {
    signature = signatureOf(task);
    retarget(task, plan);
    splitVariables(task);
    propagate(task, plan);
    removeDeadCode(task);
    const ranges = new ValueRanges(task);
    // Threading would pull apart the branches that may be clamps.
    if (round > 0 || !makesCompounds) threadJumps(task, ranges, plan.speed);
    applyRanges(task, ranges);
    simplifyFlow(task);
    if (makesCompounds) recogniseClamps(task);
    sinkComputations(task);
    simplifyFlow(task);
  }
}

/** Changes with nearly every change to the task, which is enough to tell when to stop. */
function signatureOf(task: TaskCode): number {
  let hash = 0;
  for (const step of stepsOf(task)) {
    hash = Math.imul(hash, 31) + step.kind.length + ("op" in step ? step.op.length : 0);
    for (const operand of step.operands) hash = Math.imul(hash, 31) + rangeOf(operand).min + 7 * rangeOf(operand).max;
  }
  return hash;
}
