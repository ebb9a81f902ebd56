// Expressions that decide where the program goes: comparisons, `!`, `&&`, `||`, `??` and `?:`.

import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { holds } from "../../ir/fold.js";
import { type Block, constant, type Relation, use } from "../../ir/ir.js";
import { noteComparison, noteTestForUndefined } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import { unwrap } from "../source/syntax.js";
import { arithmetic, varyingRatioOf } from "../values/arithmetic.js";
import { branchOnOptions, choiceOf, narrow, possible } from "../values/choices.js";
import { choose } from "../values/merge.js";
import { codesToCompare } from "../values/references.js";
import { codeOf, storedOperand } from "../values/strings.js";
import {
  type Argument,
  areIdentical,
  booleanValue,
  identityOf,
  isKnown,
  isScalar,
  leavesOf,
  numberValue,
  POISON,
  type Scalar,
  storedTypeOf,
  UNDEFINED,
  type Value,
} from "../values/values.js";
import { evaluate, evaluateArgument } from "./expressions.js";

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
      const left = evaluateArgument(context, node.left);
      const right = evaluateArgument(context, node.right);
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

/** After an error in a condition, both paths are lowered, for the errors that they may hold. */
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

/** Compares two values that variables can hold. If one was picked from a few, each path learns which are left. */
function branchOnStored(context: Context, a: Value, relation: Relation, b: Value, ifTrue: Block, ifFalse: Block): void {
  const { builder } = context;
  const left = storedOperand(context, a);
  const right = storedOperand(context, b);
  const [picked, other] = isKnown(b) ? [a, right] : [b, left];
  const source = choiceOf(picked);
  if (!source || other.kind !== "constant" || (picked.kind === "dynamic" && picked.variable === source.selector)) {
    builder.branch(left, relation, right, ifTrue, ifFalse);
    return;
  }
  const passing: number[] = [];
  const failing: number[] = [];
  context.handle(source.options.size);
  for (const [key, option] of possible(context, source).options) {
    const code =
      option.kind === "string" ? codeOf(context, option.text) : option.kind === "constant" ? option.value : 0;
    const passes = picked === a ? holds(relation, code, other.value) : holds(relation, other.value, code);
    (passes ? passing : failing).push(key);
  }
  // A variable's strings are found as lowering goes, and would be found one in each run if the rest were skipped.
  if (source !== picked && (passing.length === 0 || failing.length === 0)) {
    builder.jump(passing.length > 0 ? ifTrue : ifFalse);
    return;
  }
  const yes = builder.newBlock();
  const no = builder.newBlock();
  builder.branch(left, relation, right, yes, no);
  if (builder.enter(yes)) builder.exclude(source.selector, failing);
  builder.jump(ifTrue);
  if (builder.enter(no)) builder.exclude(source.selector, passing);
  builder.jump(ifFalse);
}

/** Multiplies both sides of `dividend / divisor < other` by the divisor's size, so that the comparison is exact. */
function withoutDivision(
  context: Context,
  node: ts.Node,
  [dividend, divisor]: readonly [Scalar, Scalar],
  other: Scalar,
): Scalar[] {
  if (other.kind === "constant" && !Number.isFinite(other.value)) return [];
  const signum: Scalar = {
    kind: "dynamic",
    type: "number",
    variable: context.compute("sign", context.operand(divisor)),
  };
  const sign = arithmetic(context, node, "|", signum, numberValue(1));
  const size = arithmetic(context, node, "*", divisor, sign);
  return [arithmetic(context, node, "*", dividend, sign), arithmetic(context, node, "*", other, size)];
}

function isFalsy(value: Value): boolean {
  return value.kind === "undefined" || (value.kind === "string" && value.text === "");
}

export function branchOnTruth(context: Context, value: Value, ifTrue: Block, ifFalse: Block): void {
  if (ifTrue !== ifFalse) noteComparison(context, value);
  if (isScalar(value)) branchOnStored(context, value, "!=", numberValue(0), ifTrue, ifFalse);
  else if (value.kind === "choice") {
    const test = (option: Value): void => branchOnTruth(context, option, ifTrue, ifFalse);
    const classify = (option: Value): unknown =>
      isScalar(option) || option.kind === "choice" ? identityOf(option) : isFalsy(option);
    branchOnOptions(context, value, test, classify);
  } else if (value.kind !== "poison") context.builder.jump(isFalsy(value) ? ifFalse : ifTrue);
}

export function compare(
  context: Context,
  left: Argument,
  comparison: Comparison,
  right: Argument,
  ifTrue: Block,
  ifFalse: Block,
): void {
  for (const [one, other] of [
    [left.value, right.value],
    [right.value, left.value],
  ]) {
    noteComparison(context, one);
    context.copying.noteComparison(one, other);
    if (other.kind === "undefined") noteTestForUndefined(context, one);
  }
  compareValues(context, left, comparison, right, ifTrue, ifFalse);
}

function compareValues(
  context: Context,
  left: Argument,
  comparison: Comparison,
  right: Argument,
  ifTrue: Block,
  ifFalse: Block,
): void {
  const a = left.value;
  const b = right.value;
  if (a.kind === "poison" || b.kind === "poison") return;
  const strict = comparison === "===" || comparison === "!==";
  const relation = strict ? (comparison === "===" ? "==" : "!=") : comparison;
  const isEquality = relation === "==" || relation === "!=";
  const areTexts = storedTypeOf(a) === "string" && storedTypeOf(b) === "string" && !(isKnown(a) && isKnown(b));
  const ratio = isScalar(a) && isScalar(b) && a.type === b.type ? (varyingRatioOf(a) ?? varyingRatioOf(b)) : undefined;
  if (ratio && isScalar(a) && isScalar(b)) {
    const isLeft = varyingRatioOf(a) !== undefined;
    const [own, other] = withoutDivision(context, left.node, ratio, isLeft ? b : a);
    if (other) {
      compareValues(
        context,
        { ...left, value: isLeft ? own : other },
        comparison,
        { ...right, value: isLeft ? other : own },
        ifTrue,
        ifFalse,
      );
      return;
    }
  }
  if ((isScalar(a) && isScalar(b) && (a.type === b.type || !strict)) || (areTexts && isEquality)) {
    branchOnStored(context, a, relation, b, ifTrue, ifFalse);
    return;
  }
  const codes = isEquality ? codesToCompare(context, a, b) : undefined;
  if (codes) {
    context.builder.branch(codes[0], relation, codes[1], ifTrue, ifFalse);
    return;
  }
  const [chosen, other] = a.kind === "choice" ? [a, b] : [b, a];
  if (chosen.kind === "choice") {
    const test = (value: Value): void => {
      if (chosen === a) compareValues(context, { ...left, value }, comparison, right, ifTrue, ifFalse);
      else compareValues(context, left, comparison, { ...right, value }, ifTrue, ifFalse);
    };
    const isSettled = (option: Value): boolean =>
      (strict || other.kind === "undefined") &&
      ![option.kind, other.kind].includes("choice") &&
      !(isScalar(option) && isScalar(other));
    const classify = (option: Value): unknown => (isSettled(option) ? areIdentical(option, other) : identityOf(option));
    branchOnOptions(context, chosen, test, classify);
    return;
  }
  // A null from JSON is loosely equal to undefined.
  for (const side of [a, b]) if (side.kind === "constant" && side.flaw && !strict) context.operand(side);
  const converts = !strict && a.kind !== b.kind && a.kind !== "undefined" && b.kind !== "undefined";
  if (converts || !isEquality) context.reject(isScalar(a) ? right : left, errors.notStorable);
  context.builder.jump(areIdentical(a, b) === (relation === "==") ? ifTrue : ifFalse);
}

/** One of two values, by a condition. */
export function chooseBy(context: Context, condition: ts.Expression, ifTrue: () => Value, ifFalse: () => Value): Value {
  const yes = context.builder.newBlock();
  const no = context.builder.newBlock();
  decide(context, condition, yes, no);
  return choose(context, condition, [
    [yes, ifTrue],
    [no, ifFalse],
  ]);
}

/** One of two values, by whether a third is undefined. */
export function ifDefined(
  context: Context,
  given: Argument,
  present: (value: Value) => Value,
  absent: () => Value,
): Value {
  const { value, node } = given;
  if (!leavesOf(value).some(({ kind }) => kind === "undefined")) return present(value);
  noteTestForUndefined(context, value);
  if (value.kind === "undefined") return absent();
  const yes = context.builder.newBlock();
  const no = context.builder.newBlock();
  compareValues(context, given, "!==", { value: UNDEFINED, node }, yes, no);
  return choose(context, node, [
    [yes, () => context.attempt(node, POISON, () => present(narrow(context, value)))],
    [no, absent],
  ]);
}

/** The value of `left && right`, `left || right` or `left ?? right`. */
export function shortCircuit(
  context: Context,
  node: ts.Node,
  first: Argument,
  operator: string,
  right: () => Value,
): Value {
  const left = first.value;
  if (operator === "??") {
    noteTestForUndefined(context, left);
    return ifDefined(context, first, (value) => value, right);
  }
  const truthy = context.builder.newBlock();
  const falsy = context.builder.newBlock();
  branchOrExplore(context, node, truthy, falsy, () => branchOnTruth(context, left, truthy, falsy));
  const kept = (): Value =>
    left.kind === "dynamic" && left.type === "boolean" ? booleanValue(operator === "||") : narrow(context, left);
  const [goesOn, stops] = operator === "&&" ? [truthy, falsy] : [falsy, truthy];
  return choose(context, node, [
    [goesOn, right],
    [stops, kept],
  ]);
}
