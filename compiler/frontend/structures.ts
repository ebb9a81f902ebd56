// Arrays, objects and enums. They exist only in the compiler, and cannot be changed.
import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import type { Context } from "./context.js";
import { evaluate, evaluateArgument, readName } from "./expressions.js";
import { literal } from "./operators.js";
import { type Argument, numberValue, UNDEFINED, type Value } from "./values.js";

const MAX_ITEMS = 10_000;

export function itemsOf(context: Context, argument: Argument): readonly Value[] {
  if (argument.value.kind === "list") return argument.value.items;
  return context.reject(argument, (found) => errors.wrongKind("an array", found));
}

export function fieldsOf(context: Context, argument: Argument): ReadonlyMap<string, Value> {
  if (argument.value.kind === "record") return argument.value.fields;
  return context.reject(argument, (found) => errors.wrongKind("an object", found));
}

/** The elements of an array literal or the arguments of a call, with spreads laid out. */
export function evaluateList(context: Context, nodes: readonly ts.Expression[]): Argument[] {
  const list = nodes.flatMap((node): Argument[] => {
    if (!ts.isSpreadElement(node)) return [evaluateArgument(context, node)];
    return itemsOf(context, evaluateArgument(context, node.expression)).map((value) => ({ value, node }));
  });
  if (list.length > MAX_ITEMS) throw context.tooLarge(`${MAX_ITEMS} items in one array`);
  return list;
}

export function arrayLiteral(context: Context, node: ts.ArrayLiteralExpression): Value {
  return { kind: "list", items: evaluateList(context, node.elements).map(({ value }) => value) };
}

export function objectLiteral(context: Context, node: ts.ObjectLiteralExpression): Value {
  const fields = new Map<string, Value>();
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      for (const [key, value] of fieldsOf(context, evaluateArgument(context, property.expression)))
        fields.set(key, value);
      continue;
    }
    const key = propertyKey(context, property.name);
    if (ts.isPropertyAssignment(property)) fields.set(key, evaluate(context, property.initializer));
    else if (ts.isMethodDeclaration(property))
      fields.set(key, { kind: "closure", node: property, scope: context.scope });
    else
      fields.set(key, readName(context, context.sources.checker.getShorthandAssignmentValueSymbol(property), property));
  }
  return { kind: "record", fields };
}

export function propertyKey(context: Context, name: ts.PropertyName): string {
  const key = ts.isComputedPropertyName(name) ? keyOf(context, name.expression) : name.text;
  return key === "__proto__" ? context.fail(errors.unsupported("a prototype", "spread the other object"), name) : key;
}

/** The text of an index or a computed key. */
export function keyOf(context: Context, node: ts.Expression): string {
  const argument = evaluateArgument(context, node);
  if (argument.value.kind === "string") return argument.value.text;
  const operand = context.operand(context.scalar(argument));
  return operand.kind === "constant" ? String(operand.value) : context.fail(errors.varyingIndex(), node);
}

export function member(context: Context, subject: Argument, key: string, at: ts.Node): Value {
  const { value } = subject;
  if (value.kind === "module") {
    const symbol = context.sources.checker.getExportsOfModule(value.symbol).find(({ name }) => name === key);
    return readName(context, symbol, at);
  }
  if (value.kind !== "list") return fieldsOf(context, subject).get(key) ?? UNDEFINED;
  const { items } = value;
  if (key === "length") return numberValue(items.length);
  if (!/^-?\d+$/.test(key)) return context.fail(errors.unsupported(`an array's ${key}`, "use for...of"), at);
  return items[Number(key)] ?? context.fail(errors.outOfRange("the index", Number(key), 0, items.length - 1), at);
}

export function declareEnum(context: Context, node: ts.EnumDeclaration): void {
  const key = context.declarationOf(node.name) ?? node;
  const earlier = key === node ? undefined : context.scope.find(key);
  const fields = new Map(earlier?.kind === "record" ? earlier.fields : []);
  context.scope.bind(key, { kind: "record", fields, description: "an enum" });
  let next = 0;
  for (const entry of node.members) {
    const name = propertyKey(context, entry.name);
    const value = entry.initializer ? evaluate(context, entry.initializer) : literal(entry, next);
    context.scope.bind(entry, value);
    fields.set(name, value);
    if (value.kind !== "constant") continue;
    next = value.exact + 1;
    fields.set(String(value.value), { kind: "string", text: name });
  }
}
