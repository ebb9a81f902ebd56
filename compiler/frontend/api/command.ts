// The shapes that many of the API's functions share.
import type { SourceName } from "../../bytecode/machine.js";
import type { OpName } from "../../bytecode/opcodes.js";
import { errors } from "../../diagnostics/catalogue.js";
import { effect, type Range } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Arguments, Builtin, ScalarType, Value } from "../values/values.js";

/** A function of the API that takes nothing and is one fixed instruction. */
export function command(context: Context, op: OpName, ...literals: readonly number[]): Builtin {
  return (): undefined => {
    context.builder.emit(effect(op, literals));
  };
}

/** One that takes nothing and reads a source. The optimiser trusts the range, so give only one that is certain. */
export function reading(
  context: Context,
  source: SourceName,
  argument: number,
  range?: Range,
  type?: ScalarType,
): Builtin {
  return (): Value => context.read({ kind: "reading", source, argument, range }, type);
}

/** On rcx1, each of the functions is refused. `instead` says what to do there. */
export function onlyOnRcx2(
  context: Context,
  instead: string,
  functions: Record<string, Builtin>,
): Record<string, Builtin> {
  if (context.options.target === "rcx2") return functions;
  const refusal =
    (name: string): Builtin =>
    ({ site }): never =>
      context.fail(errors.needsRcx2(`${name}()`, `${instead}, or build for rcx2`), site);
  return Object.fromEntries(Object.keys(functions).map((name) => [name, refusal(name)]));
}

export function requireOnce(context: Context, what: string, { site }: Arguments): void {
  if (context.repeatDepth > 0) context.fail(errors.createdRepeatedly(what), site);
}
