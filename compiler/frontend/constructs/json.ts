// Imported JSON becomes ordinary arrays and objects.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { Refusal } from "../../diagnostics/diagnostic.js";
import { NULL } from "../check/subset.js";
import type { Context } from "../context.js";
import { newList } from "../values/cells.js";
import { booleanValue, numberValue, type Value } from "../values/values.js";
import { MAX_ITEMS, newObject } from "./structures.js";

export function declareJson(context: Context, file: ts.SourceFile): void {
  const [statement] = file.statements;
  if (ts.isExpressionStatement(statement)) context.globals.bind(file, jsonValue(context, statement.expression));
}

/** What the RCX cannot hold is an error only where the program uses it. */
function jsonValue(context: Context, node: ts.Expression): Value {
  if (ts.isArrayLiteralExpression(node)) {
    if (node.elements.length > MAX_ITEMS) {
      throw new Refusal(errors.expansion(`${MAX_ITEMS} items in one array`), context.sources.spanOf(node));
    }
    const items = node.elements.map((element) => jsonValue(context, element));
    return newList(context, node, items);
  }
  if (ts.isObjectLiteralExpression(node)) {
    const fields = node.properties
      .filter(ts.isPropertyAssignment)
      .map(({ name, initializer }): [string, Value] => [JSON.parse(name.getText()), jsonValue(context, initializer)]);
    return newObject(context, node, new Map(fields));
  }
  const parsed: unknown = JSON.parse(node.getText());
  if (typeof parsed === "string") return { kind: "string", text: parsed };
  if (typeof parsed === "number") return numberValue(parsed);
  if (typeof parsed === "boolean") return booleanValue(parsed);
  return { ...numberValue(Number.NaN), flaw: { problem: NULL, node } };
}
