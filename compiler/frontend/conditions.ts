// Expressions that decide where the program goes: comparisons, `!`, `&&`, `||`, `??` and `?:`.
import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import { type Block, constant, type Relation, use } from "../ir/ir.js";
import type { Context } from "./context.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { choose } from "./merge.js";
import { unwrap } from "./syntax.js";
import { type Argument, areIdentical, booleanValue, isScalar, type Value } from "./values.js";

const { SyntaxKind: Kind } = ts;

export type Comparison = Relation | "===" | "!==";

const COMPARISONS: Readonly<Partial<Record<ts.SyntaxKind, Comparison>>> = {
  [Kind.EqualsEqualsEqualsToken]: "===",
  [Kind.ExclamationEqualsEqualsToken]: "!==",
  [Kind.EqualsEqualsToken]: "==",
  [Kind.ExclamationEqualsToken]: "!=",
  [Kind.LessThanToken]: "<",
  [Kind.LessThanEqualsToken]: "<=",
  [Kind.GreaterThanToken]: ">",
  [Kind.GreaterThanEqualsToken]: ">=",
};

function isNot(node: ts.Node): node is ts.PrefixUnaryExpression {
  return ts.isPrefixUnaryExpression(node) && node.operator === Kind.ExclamationToken;
}

/** Whether the expression always gives `true` or `false`, and `decide` knows how. */
export function isDecision(node: ts.Node): boolean {
  return isNot(node) || (ts.isBinaryExpression(node) && node.operatorToken.kind in COMPARISONS);
}

/** Jumps to one of the two blocks by whether the expression is truthy. */
export function decide(context: Context, expression: ts.Expression, ifTrue: Block, ifFalse: Block): void {
  const { builder } = context;
  const node = unwrap(expression);
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : Kind.Unknown;
  const comparison = COMPARISONS[operator];
  branchOrExplore(context, node, ifTrue, ifFalse, () => {
    if (isNot(node)) decide(context, node.operand, ifFalse, ifTrue);
    else if (ts.isBinaryExpression(node) && comparison) {
      const [left, right] = [evaluateArgument(context, node.left), evaluateArgument(context, node.right)];
      compare(context, left, comparison, right, ifTrue, ifFalse);
    } else if (
      ts.isBinaryExpression(node) &&
      (operator === Kind.AmpersandAmpersandToken || operator === Kind.BarBarToken)
    ) {
      const second = builder.newBlock();
      if (operator === Kind.BarBarToken) decide(context, node.left, ifTrue, second);
      else decide(context, node.left, second, ifFalse);
      if (builder.enter(second)) decide(context, node.right, ifTrue, ifFalse);
    } else branchOnTruth(context, evaluate(context, node), ifTrue, ifFalse);
  });
}

/** After an error in a condition, both ways are lowered, for the errors that they may hold. */
export function branchOrExplore(
  context: Context,
  node: ts.Node,
  ifTrue: Block,
  ifFalse: Block,
  branch: () => void,
): void {
  context.attempt(node, undefined, branch);
  if (context.builder.reachable) context.builder.branch(use(context.newVariable()), "!=", constant(0), ifTrue, ifFalse);
}

export function branchOnTruth(context: Context, value: Value, ifTrue: Block, ifFalse: Block): void {
  if (isScalar(value)) context.builder.branch(context.operand(value), "!=", constant(0), ifTrue, ifFalse);
  else if (value.kind !== "poison") {
    const falsy = value.kind === "undefined" || (value.kind === "string" && value.text === "");
    context.builder.jump(falsy ? ifFalse : ifTrue);
  }
}

export function compare(
  context: Context,
  left: Argument,
  comparison: Comparison,
  right: Argument,
  ifTrue: Block,
  ifFalse: Block,
): void {
  const [a, b] = [left.value, right.value];
  if (a.kind === "poison" || b.kind === "poison") return;
  const strict = comparison === "===" || comparison === "!==";
  const relation = strict ? (comparison === "===" ? "==" : "!=") : comparison;
  if (isScalar(a) && isScalar(b) && (a.type === b.type || !strict)) {
    context.builder.branch(context.operand(a), relation, context.operand(b), ifTrue, ifFalse);
    return;
  }
  const converts = !strict && a.kind !== b.kind && a.kind !== "undefined" && b.kind !== "undefined";
  if (converts || (relation !== "==" && relation !== "!="))
    context.reject(isScalar(a) ? right : left, errors.notStorable);
  context.builder.jump(areIdentical(a, b) === (relation === "==") ? ifTrue : ifFalse);
}

/** One of two values, by a condition. */
export function chooseBy(context: Context, condition: ts.Expression, ifTrue: () => Value, ifFalse: () => Value): Value {
  const [yes, no] = [context.builder.newBlock(), context.builder.newBlock()];
  decide(context, condition, yes, no);
  return choose(context, condition, [
    [yes, ifTrue],
    [no, ifFalse],
  ]);
}

/** The value of `left && right`, `left || right` or `left ?? right`. */
export function shortCircuit(context: Context, node: ts.BinaryExpression, operator: string, right: () => Value): Value {
  const left = evaluate(context, node.left);
  if (operator === "??") return left.kind === "undefined" ? right() : left;
  const [truthy, falsy] = [context.builder.newBlock(), context.builder.newBlock()];
  branchOrExplore(context, node, truthy, falsy, () => branchOnTruth(context, left, truthy, falsy));
  const kept = (): Value =>
    left.kind === "dynamic" && left.type === "boolean" ? booleanValue(operator === "||") : left;
  const [goesOn, stops] = operator === "&&" ? [truthy, falsy] : [falsy, truthy];
  return choose(context, node, [
    [goesOn, right],
    [stops, kept],
  ]);
}
