// `typeof` and `instanceof`. The compiler knows the kind of every value, so only a choice costs the brick a test.
import { noteTestForUndefined } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import { gather, mapOptions } from "../values/choices.js";
import { type Argument, booleanValue, type Structure, type Value } from "../values/values.js";
import { classOf } from "./classes.js";

function answer(context: Context, { value, node }: Argument, ask: (known: Value) => Value): Value {
  if (value.kind === "poison") return value;
  if (value.kind === "constant" && value.flaw) context.operand(value);
  if (value.kind !== "choice") return ask(value);
  return gather(
    context,
    mapOptions(value, (option) => answer(context, { value: option, node }, ask)),
    node,
  );
}

function typeName(value: Value): string {
  if (value.kind === "constant" || value.kind === "dynamic") return value.type;
  if (value.kind === "string" || value.kind === "template") return "string";
  if (value.kind === "undefined") return "undefined";
  const isClass = value.kind === "record" && value.definition !== undefined;
  return isClass || value.kind === "closure" || value.kind === "builtin" ? "function" : "object";
}

export function typeOf(context: Context, operand: Argument): Value {
  noteTestForUndefined(context, operand.value);
  return answer(context, operand, (known) => ({ kind: "string", text: typeName(known) }));
}

export function isInstance(context: Context, operand: Argument, type: Argument): Value {
  const { methods } = classOf(context, type).definition;
  const inherits = ({ prototype }: Structure): boolean =>
    prototype !== undefined && (prototype === methods || inherits(prototype));
  noteTestForUndefined(context, operand.value);
  return answer(context, operand, (known) => booleanValue(known.kind === "record" && inherits(known)));
}
