import { isPrivate, isPure, isStable, type Statement, type TaskCode, type Variable, variableOf } from "../ir/ir.js";
import { Liveness, rewriteStatements } from "../ir/liveness.js";

/** Drops what gives only values that nothing needs. What takes a reading stays: a reading is never dropped. */
export function removeDeadCode(task: TaskCode): void {
  rewriteStatements(
    task,
    (statement, live) => (isNeeded(statement, live) ? [statement] : []),
    new Liveness(task, isNeeded),
  );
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
