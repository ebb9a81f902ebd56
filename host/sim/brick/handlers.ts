// The types that make a missing opcode handler a type error, and what the handlers share.

import type { Args, OPS, OpName } from "../../../compiler/bytecode/opcodes.js";
import { type OperandRole, takesSource } from "../../../compiler/bytecode/operand-rules.js";
import type { Machine } from "./machine.js";
import { readSource } from "./sources.js";
import type { Task } from "./task.js";

/** The opcodes that firmware 2.0, which has them all, obeys in this way. */
export type OpsUsed<Use> = { [Op in OpName]: (typeof OPS)[Op]["rcx2"] extends Use ? Op : never }[OpName];

/** What a handler returns is the payload of the reply, if the opcode came as a request. */
export type Handlers<Ops extends OpName, Context, Result> = {
  readonly [Op in Ops]: (machine: Machine, args: Args<Op>, context: Context) => Result;
};

/** The table widened for dispatch on a decoded instruction, whose arguments fit its opcode by construction. */
export function dispatchTable<Context, Result>(
  handlers: Partial<Handlers<OpName, Context, Result>>,
): ReadonlyMap<string, (machine: Machine, args: readonly number[], context: Context) => Result> {
  type Widened = (machine: Machine, args: readonly number[], context: Context) => Result;
  return new Map(Object.entries(handlers) as [string, Widened][]);
}

/** An operand's value, or nothing if the firmware ignores that source in this role. What is invalid reads 0. */
export function operand(
  machine: Machine,
  task: Task | undefined,
  role: OperandRole,
  source: number,
  argument: number,
): number | undefined {
  return takesSource(machine.target, role, source) ? (readSource(machine, task, source, argument) ?? 0) : undefined;
}

/** For operands that take every source. */
export function anyOperand(machine: Machine, task: Task | undefined, source: number, argument: number): number {
  return readSource(machine, task, source, argument) ?? 0;
}
