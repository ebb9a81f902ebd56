// The methods of numbers. Each gives text, which only `console.log` takes unless the number is a constant.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { constantIn, isGiven } from "../api/arguments.js";
import type { Context } from "../context.js";
import type { Builtin, Scalar, Value } from "../values/values.js";
import { joinText } from "./text.js";

/** JavaScript's own limit. */
const MAX_DIGITS = 100;

export function numberMethod(context: Context, value: Scalar, name: string, at: ts.Node): Value {
  const toFixed: Builtin = (args): Value => {
    const given = args.at(0);
    if (given.value.kind === "constant" && given.value.value % 1)
      context.fail(errors.notWhole("the number of digits"), given.node);
    const digits = isGiven(given) ? constantIn(context, given, "the number of digits", 0, MAX_DIGITS) : 0;
    const operand = context.operand(value);
    if (operand.kind === "constant") return { kind: "string", text: operand.value.toFixed(digits) };
    return { kind: "template", parts: [value], digits };
  };
  if (name === "toFixed") return { kind: "builtin", call: toFixed };
  if (name === "toString") return { kind: "builtin", call: () => joinText([value]) };
  return context.reject({ value, node: at }, (found) => errors.wrongKind("an object", found));
}
