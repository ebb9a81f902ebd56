import { isPrivate, isPure, isStable, type Statement, type TaskCode, type Variable, variableOf } from "../ir/ir.js";
import { Liveness, rewriteStatements } from "../ir/liveness.js";

/** Drops what gives only values that nothing needs, and says what is then live. A reading is never dropped. */
export function removeDeadCode(task: TaskCode): Liveness {
  const liveness = new Liveness(task, isNeeded);
  rewriteStatements(task, (statement, live) => (isNeeded(statement, live) ? [statement] : []), liveness);
  return liveness;
}

function isNeeded(statement: Statement, live: ReadonlySet<Variable>): boolean {
  if (statement.kind === "store") {
    return !statement.operands.every(isStable) || statement.cells.some((cell) => !isPrivate(cell) || live.has(cell));
  }
  if (!isPure(statement)) return true;
  const copiesItself =
    statement.kind === "assign" && statement.op === "set" && variableOf(statement.operands[0]) === statement.target;
  return live.has(statement.target) && !copiesItself;
}
