import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { asNarrowed, noteTestForUndefined, undefinedOf, withoutRefused } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import { joinText } from "../library/text.js";
import { hasModifier, isAccess, isJson, unwrap } from "../source/syntax.js";
import { readCell } from "../values/cells.js";
import { narrow } from "../values/choices.js";
import {
  type Argument,
  Arguments,
  type Binding,
  booleanValue,
  numberValue,
  POISON,
  Scope,
  UNDEFINED,
  type Value,
} from "../values/values.js";
import { evaluateAwait } from "./async.js";
import { call } from "./calls.js";
import { evaluateClass, evaluateNew } from "./classes.js";
import { chooseBy, ifDefined, isDecision } from "./conditions.js";
import { type Access, readMember } from "./members.js";
import { binary, unary } from "./operators.js";
import { arrayLiteral, declareEnum, evaluateList, objectLiteral, propertyKey } from "./structures.js";
import { typeOf } from "./type-tests.js";

/** Emits the expression's effects, in JavaScript's order, and gives its value. */
export function evaluate(context: Context, expression: ts.Expression): Value {
  if (!context.builder.reachable) return POISON;
  const node = unwrap(expression);
  const value = context.attempt(node, POISON, () => asUsed(context, evaluateNode(context, node), expression));
  return context.builder.reachable ? value : POISON;
}

/** Leaves out what the tests on the way here, or the expression's type, have ruled out. */
export function asUsed(context: Context, value: Value, expression: ts.Expression): Value {
  return withoutRefused(context, asNarrowed(context, narrow(context, value), expression), expression);
}

export function evaluateArgument(context: Context, node: ts.Expression): Argument {
  return { value: evaluate(context, node), node };
}

function evaluateNode(context: Context, node: ts.Expression): Value {
  if (ts.isIdentifier(node)) return readName(context, context.symbolOf(node), node);
  if (node.kind === ts.SyntaxKind.ThisKeyword) return context.scope.receiver?.value ?? UNDEFINED;
  if (ts.isNumericLiteral(node)) return numberValue(Number(node.text));
  if (ts.isStringLiteralLike(node)) return { kind: "string", text: node.text };
  if (ts.isTemplateExpression(node)) return template(context, node);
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
  if (isAccess(node)) return evaluateAccess(context, node, (value) => value);
  if (ts.isCallExpression(node)) return evaluateCall(context, node);
  if (ts.isNewExpression(node)) return evaluateNew(context, node);
  if (ts.isClassExpression(node)) return evaluateClass(context, node);
  if (ts.isTypeOfExpression(node)) return typeOf(context, evaluateArgument(context, node.expression));
  if (ts.isAwaitExpression(node)) return evaluateAwait(context, node);
  if (ts.isVoidExpression(node)) {
    evaluate(context, node.expression);
    return UNDEFINED;
  }
  return context.fail(errors.unsupported("this kind of expression", "see docs/language.md for what can"), node);
}

function template(context: Context, { head, templateSpans }: ts.TemplateExpression): Value {
  const literal = ({ text }: ts.TemplateLiteralLikeNode): Value => ({ kind: "string", text });
  const rest = templateSpans.flatMap((span) => [evaluate(context, span.expression), literal(span.literal)]);
  return joinText([literal(head), ...rest]);
}

const isSuper = (node: ts.Node): boolean => node.kind === ts.SyntaxKind.SuperKeyword;

export function evaluateSubject(context: Context, { expression }: ts.AccessExpression): Argument {
  if (!isSuper(expression)) return evaluateArgument(context, expression);
  return { value: context.scope.receiver?.home?.prototype ?? UNDEFINED, node: expression };
}

/** Evaluates the key. */
export function accessOf(context: Context, node: ts.AccessExpression, subject: Argument): Access {
  const key: Argument = ts.isPropertyAccessExpression(node)
    ? { value: { kind: "string", text: propertyKey(context, node.name) }, node: node.name }
    : evaluateArgument(context, node.argumentExpression);
  return { subject, key, receiver: isSuper(node.expression) ? context.scope.receiver?.value : undefined };
}

/** In a chain with `?.`, what is undefined ends it. */
function continueChain(context: Context, node: ts.Node, link: Argument, next: (link: Argument) => Value): Value {
  if (!ts.isOptionalChain(node)) return next(link);
  noteTestForUndefined(context, link.value);
  return ifDefined(
    context,
    link,
    (value) => next({ ...link, value }),
    () => undefinedOf(link.value),
  );
}

function evaluateAccess(
  context: Context,
  node: ts.AccessExpression,
  use: (value: Value, receiver: Value) => Value,
): Value {
  return continueChain(context, node, evaluateSubject(context, node), (subject) => {
    const access = accessOf(context, node, subject);
    // After an error here, a call's arguments may hold more.
    const value = context.orElse(POISON, () => readMember(context, access));
    return use(value, access.receiver ?? subject.value);
  });
}

function evaluateCall(context: Context, node: ts.CallExpression): Value {
  const callee = unwrap(node.expression);
  if (isSuper(callee)) {
    context.scope.receiver?.callSuper?.(new Arguments(evaluateList(context, node.arguments), node));
    return UNDEFINED;
  }
  const finish = (value: Value, receiver: Value): Value =>
    continueChain(context, node, { value, node: node.expression }, (it) =>
      call(context, { ...it, value: withoutRefused(context, it.value, callee) }, node, receiver),
    );
  if (!isAccess(callee)) return finish(evaluate(context, node.expression), UNDEFINED);
  return evaluateAccess(context, callee, (value, receiver) =>
    finish(asNarrowed(context, value, node.expression), receiver),
  );
}

function closure(context: Context, node: ts.ArrowFunction | ts.FunctionExpression): Value {
  const value: Value = { kind: "closure", node, scope: new Scope(context.scope) };
  // A function expression can call itself by its own name.
  value.scope.bind(node, value);
  return context.referents.add(value, node);
}

function isLetOrConst(declaration: ts.Node): boolean {
  if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return false;
  const isAmbient = declaration.getSourceFile().isDeclarationFile || hasModifier(declaration, ts.ModifierFlags.Ambient);
  return !isAmbient && (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.BlockScoped) !== 0;
}

export function lookUp(context: Context, symbol: ts.Symbol | undefined, at: ts.Node): Binding {
  if (symbol && context.sources.checker.isUndefinedSymbol(symbol)) return UNDEFINED;
  const key = symbol && context.keyOf(symbol);
  if (symbol && key && ts.isSourceFile(key) && !isJson(key)) return { kind: "module", symbol: context.resolve(symbol) };
  // A const enum has no declaration that must run first.
  const isConstEnum = key && ts.isEnumDeclaration(key) && hasModifier(key, ts.ModifierFlags.Const);
  if (isConstEnum && !context.scope.find(key)) declareEnum(context, key);
  const binding = key && context.scope.find(key);
  if (binding) return binding;
  // Any other declaration leaves its name unbound if it was refused.
  if (context.diagnostics.any && !(key && isLetOrConst(key))) return POISON;
  const name = at.getText();
  return context.fail(key ? errors.usedBeforeDeclaration(name) : errors.unsupported(name, "declare or import it"), at);
}

export function readName(context: Context, symbol: ts.Symbol | undefined, at: ts.Node): Value {
  const binding = lookUp(context, symbol, at);
  return binding.kind === "cell" ? readCell(context, binding) : binding;
}
