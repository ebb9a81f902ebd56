// Giving names to values: variables, parameters and patterns.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";
import { declaredType } from "../analysis/definite-assignment.js";
import type { Context } from "../context.js";
import { nameBinding } from "../debug-info/naming.js";
import { newVariableCell } from "../values/cells.js";
import { type Argument, type Binding, POISON, UNDEFINED, type Value } from "../values/values.js";
import { ifDefined } from "./conditions.js";
import { evaluate } from "./expressions.js";
import { itemAt, member, propertyKey, restOf } from "./structures.js";

export const OBJECT_REST: Problem = errors.unsupported("the rest of an object", "name the fields one by one");

export function declareVariables(context: Context, list: ts.VariableDeclarationList): void {
  for (const { name, initializer } of list.declarations) {
    const value = initializer ? evaluate(context, initializer) : UNDEFINED;
    // After an initialiser that never returns, the name stays undeclared.
    if (!context.builder.reachable) return;
    bind(context, name, { value, node: initializer ?? name });
  }
}

export function orDefault(context: Context, given: Argument, initializer: ts.Expression | undefined): Argument {
  if (!initializer) return given;
  const value = ifDefined(
    context,
    given,
    (present) => present,
    () => evaluate(context, initializer),
  );
  return { value, node: given.value.kind === "undefined" ? initializer : given.node };
}

/** A parameter or a pattern's element, which may have a default. */
export function bindWithDefault(
  context: Context,
  node: ts.ParameterDeclaration | ts.BindingElement,
  given: Argument,
): void {
  bind(context, node.name, orDefault(context, given, node.initializer));
}

export function bind(context: Context, name: ts.BindingName, initial: Argument): void {
  if (ts.isIdentifier(name)) {
    context.scope.bind(
      name.parent,
      context.attempt(name, POISON, () => bindingFor(context, name, initial)),
    );
    return;
  }
  for (const [index, element] of name.elements.entries()) {
    if (ts.isOmittedExpression(element)) continue;
    const value = context.attempt(element, POISON, () => pick(context, initial, element, index));
    bindWithDefault(context, element, { value, node: element });
  }
}

function pick(context: Context, whole: Argument, element: ts.BindingElement, index: number): Value {
  if (ts.isArrayBindingPattern(element.parent)) {
    return element.dotDotDotToken ? restOf(context, whole, index, element) : itemAt(context, whole, index);
  }
  const key = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
  if (element.dotDotDotToken || !key) return context.fail(OBJECT_REST, element);
  return member(context, whole, propertyKey(context, key), element);
}

function bindingFor(context: Context, name: ts.Identifier, { value }: Argument): Binding {
  const changes = context.isAssigned(name.parent) && value.kind !== "poison";
  const unsetType = changes && value.kind === "undefined" ? declaredType(context, name) : undefined;
  const binding = changes ? newVariableCell(context, name, value, unsetType) : value;
  nameBinding(context, binding, name);
  return binding;
}
