// How new values are spelt in a YAML file.
import { Document, isScalar, Scalar, type ToStringOptions, visit } from "yaml";

const ONE_LINE: ToStringOptions = { lineWidth: 0, doubleQuotedAsJSON: true };

export const isCompound = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null;

function documentOf(value: unknown): Document {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar): void {
      // A road reads better in quotes, and a line break must not spread a name over lines.
      if (typeof scalar.value === "string" && /[:\p{Cc}]/u.test(scalar.value)) scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document;
}

/** On one line. A text keeps the quotes of the node that it replaces. */
export function inlineText(value: unknown, isInFlow: boolean, replaced?: unknown): string {
  const isQuoted = typeof value === "string" && isScalar(replaced) && replaced.type?.startsWith("QUOTE");
  const options: ToStringOptions = { ...ONE_LINE, defaultStringType: isQuoted ? replaced.type : Scalar.PLAIN };
  // More needs quotes between brackets than outside them.
  if (!isInFlow && typeof value !== "object") return documentOf(value).toString(options).trim();
  const list = documentOf([value]).toString({ ...options, collectionStyle: "flow" });
  return withoutBrackets(list.trim());
}

export function withoutBrackets(collection: string): string {
  return collection.slice(1, -1).trim();
}

/** The first `levels` of collections get a line for each entry. Every line begins with a line break and `margin`. */
export function blockText(collection: object, levels: number, margin: string): string {
  const document = documentOf(collection);
  visit(document, {
    Collection(_, node, ancestors): void {
      node.flow = ancestors.filter((ancestor) => "items" in ancestor).length >= levels;
    },
  });
  const lines = document.toString(ONE_LINE).trimEnd().split("\n");
  return lines.map((line) => `\n${margin}${line}`).join("");
}
