// The types that make a missing opcode handler a type error, and dispatch on a decoded instruction.
import type { Target } from "../../../compiler/bytecode/machine.js";
import { type Args, isObeyed, type OpName } from "../../../compiler/bytecode/opcodes.js";
import type { Machine } from "./machine.js";

/** What a handler returns is the payload of the reply, if the opcode came as a request. */
export type Handlers<Ops extends OpName, Context, Result> = {
  readonly [Op in Ops]: Handler<Args<Op>, Context, Result>;
};

export type Handler<Operands, Context, Result> = (machine: Machine, args: Operands, context: Context) => Result;

/** For each target, the handlers of the opcodes that it obeys in this use. Decoded arguments always fit their opcode. */
export function dispatchTables<Context, Result>(
  handlers: Partial<Handlers<OpName, Context, Result>>,
  use: "program" | "request",
): Record<Target, ReadonlyMap<OpName, Handler<readonly number[], Context, Result>>> {
  const entries = Object.entries(handlers) as [OpName, Handler<readonly number[], Context, Result>][];
  return {
    rcx1: new Map(entries.filter(([op]) => isObeyed(op, "rcx1", use))),
    rcx2: new Map(entries.filter(([op]) => isObeyed(op, "rcx2", use))),
  };
}
