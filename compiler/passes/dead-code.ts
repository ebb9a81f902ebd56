import { isPrivate, isStable, type TaskCode } from "../ir/ir.js";
import { rewriteStatements } from "../ir/liveness.js";

/** Drops assignments that nothing reads. One that takes a reading stays: a reading is never dropped. */
export function removeDeadCode(task: TaskCode): void {
  rewriteStatements(task, (statement, live) => {
    const unread = statement.kind === "assign" && isPrivate(statement.target) && !live.has(statement.target);
    return unread && statement.operands.every(isStable) ? [] : [statement];
  });
}
