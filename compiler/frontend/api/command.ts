import type { OpName } from "../../bytecode/opcodes.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Builtin } from "../values.js";

/** A function of the API that takes nothing and is one fixed instruction. */
export function command(context: Context, op: OpName, ...literals: readonly number[]): Builtin {
  return (): undefined => {
    context.builder.emit(effect(op, literals));
  };
}
