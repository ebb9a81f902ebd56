import { copiedBy, variableOf } from "../ir/def-use.js";
import type { Statement, TaskCode, Variable } from "../ir/ir.js";
import { Liveness, rewriteStatements } from "../ir/liveness.js";
import { isPrivate, isPure, isStable } from "../ir/purity.js";

/** Drops the statements whose results nothing needs. A reading is never dropped. */
export function removeDeadCode(task: TaskCode): boolean {
  const liveness = new Liveness(task, isNeeded);
  return rewriteStatements(task, (statement, live) => (isNeeded(statement, live) ? [statement] : []), liveness);
}

export function isNeeded(statement: Statement, live: ReadonlySet<Variable>): boolean {
  if (statement.kind === "store") {
    return !statement.operands.every(isStable) || statement.cells.some((cell) => !isPrivate(cell) || live.has(cell));
  }
  if (!isPure(statement)) return true;
  return live.has(statement.target) && variableOf(copiedBy(statement)) !== statement.target;
}
