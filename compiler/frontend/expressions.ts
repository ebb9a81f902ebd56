import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import { use } from "../ir/ir.js";
import { call } from "./calls.js";
import { chooseBy, isDecision } from "./conditions.js";
import type { Context } from "./context.js";
import { binary, literal, unary } from "./operators.js";
import { arrayLiteral, declareEnum, keyOf, member, objectLiteral } from "./structures.js";
import { hasModifier, unwrap } from "./syntax.js";
import { type Argument, type Binding, booleanValue, POISON, Scope, UNDEFINED, type Value } from "./values.js";

/** Emits the expression's effects, in JavaScript's order, and gives its value. */
export function evaluate(context: Context, expression: ts.Expression): Value {
  if (!context.builder.reachable) return POISON;
  const node = unwrap(expression);
  const value = context.attempt(node, POISON, () => evaluateNode(context, node));
  return context.builder.reachable ? value : POISON;
}

export function evaluateArgument(context: Context, node: ts.Expression): Argument {
  return { value: evaluate(context, node), node };
}

function evaluateNode(context: Context, node: ts.Expression): Value {
  if (ts.isIdentifier(node)) return readName(context, context.sources.checker.getSymbolAtLocation(node), node);
  if (ts.isNumericLiteral(node)) return literal(node, Number(node.text));
  if (ts.isStringLiteralLike(node)) return { kind: "string", text: node.text };
  if (node.kind === ts.SyntaxKind.TrueKeyword) return booleanValue(true);
  if (node.kind === ts.SyntaxKind.FalseKeyword) return booleanValue(false);
  if (isDecision(node)) {
    return chooseBy(
      context,
      node,
      () => booleanValue(true),
      () => booleanValue(false),
    );
  }
  if (ts.isConditionalExpression(node)) {
    return chooseBy(
      context,
      node.condition,
      () => evaluate(context, node.whenTrue),
      () => evaluate(context, node.whenFalse),
    );
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return unary(context, node);
  if (ts.isBinaryExpression(node)) return binary(context, node);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return closure(context, node);
  if (ts.isArrayLiteralExpression(node)) return arrayLiteral(context, node);
  if (ts.isObjectLiteralExpression(node)) return objectLiteral(context, node);
  if (ts.isCallExpression(node) || ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const subject = evaluateArgument(context, node.expression);
    if (subject.value.kind === "undefined" && ts.isOptionalChain(node)) return UNDEFINED;
    if (ts.isCallExpression(node)) return call(context, subject, node);
    if (ts.isPropertyAccessExpression(node)) return member(context, subject, node.name.text, node.name);
    return member(context, subject, keyOf(context, node.argumentExpression), node.argumentExpression);
  }
  if (ts.isVoidExpression(node)) {
    evaluate(context, node.expression);
    return UNDEFINED;
  }
  return context.fail(errors.unsupported("this kind of expression", "see docs/language.md for what can"), node);
}

function closure(context: Context, node: ts.ArrowFunction | ts.FunctionExpression): Value {
  const value: Value = { kind: "closure", node, scope: new Scope(context.scope) };
  // A function expression can call itself by its own name.
  value.scope.bind(node, value);
  return value;
}

export function lookUp(context: Context, symbol: ts.Symbol | undefined, at: ts.Node): Binding {
  if (symbol && context.sources.checker.isUndefinedSymbol(symbol)) return UNDEFINED;
  const key = symbol && context.keyOf(symbol);
  if (symbol && key && ts.isSourceFile(key)) return { kind: "module", symbol: context.resolve(symbol) };
  // A const enum has no declaration that must run first.
  const isConstEnum = key && ts.isEnumDeclaration(key) && hasModifier(key, ts.ModifierFlags.Const);
  if (isConstEnum && !context.scope.find(key)) declareEnum(context, key);
  const binding = key && context.scope.find(key);
  if (binding) return binding;
  // A declaration that was refused leaves its name unbound.
  if (context.diagnostics.any) return POISON;
  const name = at.getText();
  return context.fail(key ? errors.usedBeforeDeclaration(name) : errors.unsupported(name, "declare or import it"), at);
}

/** A variable is read once, here: a later assignment does not change the value given. */
export function readName(context: Context, symbol: ts.Symbol | undefined, at: ts.Node): Value {
  const binding = lookUp(context, symbol, at);
  return binding.kind === "mutable" ? context.read(use(binding.variable), binding.type) : binding;
}
