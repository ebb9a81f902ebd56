// Which variables, operands and statements a pass may drop, repeat or move.
import { type Assignment, type Load, type Operand, readsOf, type Statement, type Variable, writesOf } from "./ir.js";

/** A variable that only its own task's statements change or see. Passes may do as they like with it. */
export function isPrivate(variable: Variable): boolean {
  return !variable.volatile && !variable.interruptible && variable.storage === "variable";
}

/** Whether reading it twice, later or not at all makes no difference. */
export function isStable(operand: Operand): boolean {
  return operand.kind === "constant" || (operand.kind === "variable" && !operand.source && isPrivate(operand.variable));
}

/** Whether all that it does is to give a private variable a value, which it could as well do later or not at all. */
export function isPure(statement: Statement): statement is Assignment | Load {
  if (statement.kind !== "assign" && statement.kind !== "load") return false;
  const readsStably =
    statement.operands.every(isStable) && (statement.kind === "assign" || statement.cells.every(isStable));
  return readsStably && isPrivate(statement.target);
}

/** Whether it names a variable that has its place already. Others share that place, so its uses must stay put. */
export function touchesPlaced(statement: Statement): boolean {
  return [...readsOf(statement), ...writesOf(statement)].some(({ fixed }) => fixed !== undefined);
}
