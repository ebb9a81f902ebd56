// Text that is put together with a template or with `+`.
import type { Value } from "../values/values.js";

export const isText = ({ kind }: Value): boolean => kind === "string" || kind === "template";

/** A string if all the parts are known. */
export function joinText(parts: readonly Value[]): Value {
  const texts = parts.map((part) => {
    if (part.kind === "constant" && !part.flaw) return String(part.type === "boolean" ? part.value !== 0 : part.value);
    return part.kind === "string" ? part.text : undefined;
  });
  return texts.includes(undefined) ? { kind: "template", parts } : { kind: "string", text: texts.join("") };
}
