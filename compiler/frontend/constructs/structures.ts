// Arrays, objects and enums. They exist only in the compiler, and their cells hold the values.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context } from "../context.js";
import { addLaterFields, newCell, newList, newOwner, noteMayBeAbsent } from "../values/cells.js";
import { branchOver, narrow } from "../values/choices.js";
import {
  type Accessor,
  type Argument,
  type Closure,
  fixedCell,
  identityOf,
  leavesOf,
  numberValue,
  type Property,
  type Structure,
  type Value,
} from "../values/values.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { readMember, structureOf, textOfKey } from "./members.js";

export const MAX_ITEMS = 10_000;
/** The description of an enum's object. */
export const ENUM = "an enum";

export function member(context: Context, subject: Argument, key: string, at: ts.Node): Value {
  return readMember(context, { subject, key: { value: { kind: "string", text: key }, node: at } });
}

/** The length of an array, or of each of the arrays that it may be. Nothing if they differ. */
export function sharedLength(context: Context, { value, node }: Argument): number | undefined {
  const lengths = leavesOf(narrow(context, value)).map((leaf) =>
    leaf.kind === "list"
      ? leaf.cells.length
      : context.reject({ value: leaf, node }, (found) => errors.wrongKind("an array", found)),
  );
  return lengths.every((length) => length === lengths[0]) ? lengths[0] : undefined;
}

export function lengthOf(context: Context, list: Argument): number {
  return sharedLength(context, list) ?? context.fail(errors.chosenAtRunTime("the length of this array"), list.node);
}

/** Past the end it is undefined. */
export function itemAt(context: Context, subject: Argument, index: number): Value {
  sharedLength(context, subject);
  const key: Argument = { value: numberValue(index), node: subject.node };
  const item = readMember(context, { subject, key, mayOverrun: true });
  const isEntry = leavesOf(subject.value).some((it) => it.kind === "list" && it.isEntries);
  return isEntry ? newList(context, subject.node, [key.value, item]) : item;
}

/** What the items hold now. */
export function itemsOf(context: Context, list: Argument): readonly Value[] {
  const length = lengthOf(context, list);
  context.handle(length);
  return Array.from({ length }, (_, index) => itemAt(context, list, index));
}

export function restOf(context: Context, list: Argument, from: number, at: ts.Node): Value {
  return newList(context, at, itemsOf(context, list).slice(from));
}

/** What a spread would copy: the values of an object's own fields. */
export function fieldsOf(context: Context, argument: Argument): ReadonlyMap<string, Value> {
  const { node } = argument;
  const keysOf = (value: Value): string[] =>
    [...structureOf(context, { value, node }).fields.keys()].filter((key) => !isPrivateKey(key));
  const [keys, ...others] = leavesOf(argument.value).map(keysOf);
  if (others.some((other) => other.length !== keys.length || other.some((key) => !keys.includes(key)))) {
    context.fail(errors.chosenAtRunTime("the set of this object's fields"), node);
  }
  context.handle(keys.length);
  return new Map(keys.map((key) => [key, member(context, argument, key, node)]));
}

/** Lowers `work` for an array, or for each of several whose lengths differ. */
export function forEachLength(
  context: Context,
  list: Argument,
  work: (list: Argument, length: number) => Value,
): Value {
  const value = narrow(context, list.value);
  if (value.kind !== "choice" || sharedLength(context, list) !== undefined) return work(list, lengthOf(context, list));
  const again = (option: Value): Value => forEachLength(context, { ...list, value: option }, work);
  return branchOver(context, value, list.node, again, identityOf);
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
  const items = evaluateList(context, node.elements).map(({ value }) => value);
  return newList(context, node, items);
}

export function objectLiteral(context: Context, node: ts.ObjectLiteralExpression): Value {
  const parts = new Map<string, Value | Accessor>();
  const uncertain = new Set<string>();
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      const spread = evaluateArgument(context, property.expression);
      if (spread.value.kind === "undefined") continue;
      for (const key of uncertainKeys(spread.value)) {
        if (parts.has(key))
          context.fail(
            errors.unsupported(`spreading ${key}, which may be absent or undefined,`, "give it a first value"),
            spread.node,
          );
        uncertain.add(key);
      }
      for (const [key, value] of fieldsOf(context, spread)) parts.set(key, value);
      continue;
    }
    const key = propertyKey(context, property.name);
    uncertain.delete(key);
    if (ts.isPropertyAssignment(property)) parts.set(key, evaluate(context, property.initializer));
    else if (ts.isShorthandPropertyAssignment(property)) parts.set(key, evaluate(context, property.name));
    else {
      const closure: Closure = { kind: "closure", node: property, scope: context.scope };
      context.referents.add(closure, property);
      parts.set(key, ts.isAccessor(property) ? accessorWith(parts.get(key), closure) : closure);
    }
  }
  const made = newObject(context, node, parts);
  if (made.owner) for (const key of uncertain) noteMayBeAbsent(context, made.owner, key);
  return made;
}

/** The fields of which only the running program could tell whether the object has them. */
export function uncertainKeys(value: Value): string[] {
  return leavesOf(value).flatMap((it) => {
    if (it.kind !== "record") return [];
    const isAddedLater = (key: string): boolean => {
      const property = it.fields.get(key);
      return property?.kind === "cell" && property.isAddedLater === true && !it.declared?.has(key);
    };
    const facts = [...(it.owner?.site.fields ?? [])];
    return facts
      .filter(
        ([key, { mayBeAbsent, isOptional, referents }]) =>
          mayBeAbsent || ((isOptional || referents) && isAddedLater(key)),
      )
      .map(([key]) => key);
  });
}

export function newObject(context: Context, node: ts.Node, parts: ReadonlyMap<string, Value | Accessor>): Structure {
  const owner = newOwner(context, "object", node);
  const made: Structure = { kind: "record", fields: new Map(), owner };
  for (const [key, part] of parts) {
    made.fields.set(key, part.kind === "accessor" ? part : newCell(context, owner, key, part));
  }
  addLaterFields(context, made, owner);
  return context.referents.add(made, node);
}

/** A getter and a setter of one name are one property. */
export function accessorWith(earlier: Value | Property | undefined, half: Closure): Accessor {
  const other: Accessor = earlier?.kind === "accessor" ? earlier : { kind: "accessor" };
  return ts.isGetAccessor(half.node) ? { ...other, get: half } : { ...other, set: half };
}

export function propertyKey(context: Context, name: ts.PropertyName): string {
  if (ts.isPrivateIdentifier(name)) return privateKey(context, name);
  const key = ts.isComputedPropertyName(name)
    ? textOfKey(context, evaluateArgument(context, name.expression))
    : name.text;
  return key === "__proto__" ? context.fail(errors.unsupported("a prototype", "spread the other object"), name) : key;
}

/** A class and its parent may each have a private field of one name. */
function privateKey(context: Context, name: ts.PrivateIdentifier): string {
  const home = context.declarationOf(name)?.parent ?? name;
  return `${name.text} ${home.pos} ${home.getSourceFile().fileName}`;
}

export function isPrivateKey(key: string): boolean {
  return /^#\S+ \d+ /.test(key);
}

export function declareEnum(context: Context, node: ts.EnumDeclaration): void {
  const key = context.declarationOf(node.name) ?? node;
  const earlier = key === node ? undefined : context.scope.find(key);
  const fields = new Map(earlier?.kind === "record" ? earlier.fields : []);
  context.scope.bind(key, context.referents.add({ kind: "record", fields, description: ENUM }, node));
  let next = 0;
  for (const entry of node.members) {
    const name = propertyKey(context, entry.name);
    const value = entry.initializer ? evaluate(context, entry.initializer) : numberValue(next);
    context.scope.bind(entry, value);
    fields.set(name, fixedCell(value));
    if (value.kind !== "constant") continue;
    next = value.value + 1;
    fields.set(String(value.value), fixedCell({ kind: "string", text: name }));
  }
}
