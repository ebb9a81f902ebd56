// Which variables, operands and statements a pass may drop, repeat or move.
import { readsAndWritesOf } from "./def-use.js";
import type { Assignment, Load, Operand, Statement, Variable } from "./ir.js";

/** A variable that only its own task's statements change or see. Passes may do as they like with it. */
export function isPrivate(variable: Variable): boolean {
  return !variable.volatile && !variable.interruptible && variable.storage === "variable";
}

/** Whether reading it twice, later or not at all makes no difference. */
export function isStable(operand: Operand): boolean {
  return operand.kind === "constant" || (operand.kind === "variable" && !operand.source && isPrivate(operand.variable));
}

/** A sensor, the message or the like. Reading it counts even if its value does not. */
export function isReading({ kind }: Operand): boolean {
  return kind === "reading";
}

/** Whether it only computes a private variable from stable operands, and so may be moved or dropped. */
export function isPure(statement: Statement): statement is Assignment | Load {
  if (statement.kind !== "assign" && statement.kind !== "load") return false;
  const readsStably =
    statement.operands.every(isStable) && (statement.kind === "assign" || statement.cells.every(isStable));
  return readsStably && isPrivate(statement.target);
}

/** Whether it mentions a precoloured variable. Others may share that place, so the statement must not move. */
export function touchesFixed(statement: Statement): boolean {
  return readsAndWritesOf(statement).some(({ fixed }) => fixed !== undefined);
}
