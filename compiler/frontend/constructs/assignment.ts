// The left side of an assignment: a name, a member or a pattern.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context } from "../context.js";
import { isAccess, isPattern, unwrap, withoutDefault } from "../source/syntax.js";
import { readCell, writeCell } from "../values/cells.js";
import type { Argument, Value } from "../values/values.js";
import { OBJECT_REST, orDefault } from "./declarations.js";
import { accessOf, asUsed, evaluateSubject, lookUp } from "./expressions.js";
import { memberPlace, type Place } from "./members.js";
import { itemAt, member, propertyKey, restOf } from "./structures.js";

/** Evaluates the subject and the key, as JavaScript does before it looks at the right side. */
export function placeOf(context: Context, expression: ts.Expression): Place {
  const node = unwrap(expression);
  if (isAccess(node)) {
    const place = memberPlace(context, { ...accessOf(context, node, evaluateSubject(context, node)), isTarget: true });
    return { ...place, read: () => asUsed(context, place.read(), expression) };
  }
  const binding = lookUp(context, context.symbolOf(node), node);
  if (binding.kind === "poison") return { read: () => binding, write: () => undefined };
  if (binding.kind !== "cell") return context.reject({ value: binding, node }, errors.readOnly);
  return {
    read: () => asUsed(context, readCell(context, binding), expression),
    write: (it) => writeCell(context, binding, it),
  };
}

/** `source` is asked for the value once the target has been evaluated. */
export function assign(context: Context, target: ts.Expression, source: () => Argument): Value {
  const node = unwrap(target);
  const place = isPattern(node) ? undefined : placeOf(context, node);
  const given = source();
  if (!context.builder.reachable) return given.value;
  if (place) place.write({ ...given, target: node });
  else if (ts.isArrayLiteralExpression(node)) assignItems(context, node, given);
  else if (ts.isObjectLiteralExpression(node)) assignFields(context, node, given);
  return given.value;
}

function assignPart(context: Context, part: ts.Expression, pick: () => Value, shorthandDefault?: ts.Expression): void {
  const { target, initializer = shorthandDefault } = withoutDefault(part);
  assign(context, target, () => orDefault(context, { value: pick(), node: part }, initializer));
}

function assignItems(context: Context, { elements }: ts.ArrayLiteralExpression, whole: Argument): void {
  for (const [index, element] of elements.entries()) {
    if (ts.isSpreadElement(element))
      assignPart(context, element.expression, () => restOf(context, whole, index, element));
    else if (!ts.isOmittedExpression(element)) assignPart(context, element, () => itemAt(context, whole, index));
  }
}

function assignFields(context: Context, { properties }: ts.ObjectLiteralExpression, whole: Argument): void {
  for (const property of properties) {
    if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) {
      context.fail(OBJECT_REST, property);
    }
    const key = propertyKey(context, property.name);
    const pick = (): Value => member(context, whole, key, property);
    if (ts.isPropertyAssignment(property)) assignPart(context, property.initializer, pick);
    else assignPart(context, property.name, pick, property.objectAssignmentInitializer);
  }
}
