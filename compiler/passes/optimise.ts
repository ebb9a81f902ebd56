import type { TaskCode } from "../ir/ir.js";
import { removeDeadCode } from "./dead-code.js";
import { expandOperations, UNKNOWN_RANGES } from "./expand.js";
import { markInterruptible } from "./interruptible.js";
import { propagate } from "./propagate.js";
import { retarget } from "./retarget.js";
import { simplifyFlow } from "./simplify-flow.js";
import { expandTables } from "./table-tests.js";

type Pass = (task: TaskCode) => void;

/** These leave every named variable and every line's work in place. */
const DEBUG_PASSES: readonly Pass[] = [simplifyFlow, retarget];
const ALL_PASSES: readonly Pass[] = [simplifyFlow, retarget, propagate, removeDeadCode];

/** Runs the passes in turn, while the task keeps shrinking. None drops, repeats or reorders a reading or an effect. */
export function optimise(task: TaskCode, debug: boolean): void {
  markInterruptible(task);
  expandOperations(task, UNKNOWN_RANGES);
  expandTables(task);
  const measure = (): number => task.blocks.reduce((sum, block) => sum + block.statements.length + 1, 0);
  for (let size = Number.POSITIVE_INFINITY; measure() < size; ) {
    size = measure();
    for (const pass of debug ? DEBUG_PASSES : ALL_PASSES) pass(task);
  }
}
