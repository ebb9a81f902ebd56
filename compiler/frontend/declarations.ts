// Giving names to values: variables, parameters and patterns.
import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import type { Variable } from "../ir/ir.js";
import { standIn } from "./blanks.js";
import type { Context } from "./context.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { itemsOf, member, propertyKey } from "./structures.js";
import { hasModifier, mentionsOf } from "./syntax.js";
import { type Argument, type Binding, POISON, UNDEFINED, type Value } from "./values.js";

export function declareVariables(context: Context, list: ts.VariableDeclarationList): void {
  for (const declaration of list.declarations) {
    const { name, initializer } = declaration;
    const value = initializer ? evaluate(context, initializer) : standIn(context, declaration);
    // After an initialiser that never returns, the name stays undeclared.
    if (!context.builder.reachable) return;
    bind(context, name, { value, node: initializer ?? name });
    const binding = context.scope.find(declaration);
    if (!initializer && binding?.kind === "mutable") context.blanks.set(binding.variable, declaration);
  }
}

/** A parameter or a pattern's element, which may have a default. */
export function bindWithDefault(
  context: Context,
  node: ts.ParameterDeclaration | ts.BindingElement,
  given: Argument,
): void {
  const useDefault = given.value.kind === "undefined" && node.initializer;
  bind(context, node.name, useDefault ? evaluateArgument(context, useDefault) : given);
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
    const items = itemsOf(context, whole);
    return element.dotDotDotToken ? { kind: "list", items: items.slice(index) } : (items[index] ?? UNDEFINED);
  }
  const key = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
  if (element.dotDotDotToken || !key) {
    return context.fail(errors.unsupported("the rest of an object", "name the fields one by one"), element);
  }
  return member(context, whole, propertyKey(context, key), element);
}

function bindingFor(context: Context, name: ts.Identifier, initial: Argument): Binding {
  const { value } = initial;
  if (context.isAssigned(name.parent)) {
    const scalar = context.scalar(initial);
    const { variable } = context.read(context.operand(scalar));
    nameVariable(context, variable, name);
    return { kind: "mutable", type: scalar.type, variable };
  }
  if (value.kind === "dynamic" && value.variable.name === undefined) nameVariable(context, value.variable, name);
  if (value.kind === "record" && value.resource) value.resource.name ??= name.text;
  // Whether it is a duration or a mask shows where it is used. With no use at all, it is neither.
  if (value.kind === "constant" && value.flaw && isNeverUsed(name)) context.operand(value);
  return value;
}

function nameVariable(context: Context, variable: Variable, name: ts.Identifier): void {
  variable.name = name.text;
  if (!context.options.debug) return;
  variable.global = true;
  const container = ts.findAncestor(name, (node) => ts.isStatement(node) || ts.isFunctionLike(node));
  // A top-level variable can be watched for the whole run.
  variable.volatile ||= container && ts.isVariableStatement(container) && ts.isSourceFile(container.parent);
}

function isNeverUsed(name: ts.Identifier): boolean {
  const declaration = name.parent;
  if (!ts.isVariableDeclaration(declaration) || hasModifier(declaration, ts.ModifierFlags.Export)) return false;
  return mentionsOf(name.text, name.getSourceFile()).length === 1;
}
