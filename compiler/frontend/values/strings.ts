// A string that is chosen at run time is one of a known few, and the brick holds its number.
import { constant, type Operand, use, type Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { type Choice, type Content, isScalar, type Value } from "./values.js";

export function codeOf({ textCodes }: Context, text: string): number {
  const code = textCodes.get(text) ?? textCodes.size;
  textCodes.set(text, code);
  return code;
}

export function textChoice(context: Context, selector: Variable, texts: Iterable<string>): Choice {
  const options = [...texts].map((text): [number, Value] => [codeOf(context, text), { kind: "string", text }]);
  context.handle(options.length);
  return { kind: "choice", isText: true, selector, options: new Map(options) };
}

/** The strings that it may be. */
export function textsOf(content: Content): string[] {
  if (content.kind === "stored") return [...content.texts];
  if (content.kind === "choice") return [...content.options.values()].flatMap(textsOf);
  return content.kind === "string" ? [content.text] : [];
}

/** For what `storedTypeOf` gives a type. */
export function storedOperand(context: Context, content: Content): Operand {
  if (content.kind === "stored") return use(content.variable);
  if (content.kind === "string") return constant(codeOf(context, content.text));
  if (content.kind === "choice") return use(content.selector);
  if (isScalar(content)) return context.operand(content);
  throw new Error(`no variable can hold a ${content.kind}`);
}
