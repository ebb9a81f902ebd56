// Literals, unary and binary operators, and assignment.
import { ts } from "ts-morph";
import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context } from "../context.js";
import { isAssignment, unwrap } from "../source/syntax.js";
import { arithmetic, foldChecked, type Operator } from "../values/arithmetic.js";
import { type Argument, type Constant, type Flaw, numberValue, type Scalar, type Value } from "../values/values.js";
import { assign, placeOf } from "./assignment.js";
import { shortCircuit } from "./conditions.js";
import { evaluate, evaluateArgument } from "./expressions.js";

const { SyntaxKind: Kind } = ts;
const MAX_MASK = 0xffff;
const PLAIN: readonly Operator[] = ["+", "-", "*", "%"];
/** These convert their operands to integers, which truncates a division. */
const BITWISE: readonly Operator[] = ["&", "|", "^", "<<", ">>", ">>>"];

export function literal(node: ts.Node, value: number): Constant {
  let flaw: Flaw | undefined;
  if (Number.isFinite(value) && !Number.isInteger(value)) {
    flaw = { problem: errors.fractionalLiteral(node.getText()), node, isMask: false };
  } else if (value < MIN_INT || value > MAX_INT) {
    flaw = { problem: errors.wideLiteral(node.getText()), node, isMask: value > 0 && value <= MAX_MASK };
  }
  return { ...numberValue(value), flaw };
}

/** Evaluates an expression whose result is about to be rounded, so that it may be a division. */
export function evaluateRounded(context: Context, expression: ts.Expression, rounding: "trunc" | "floor"): Argument {
  const node = unwrap(expression);
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== Kind.SlashToken)
    return evaluateArgument(context, node);
  const left = evaluateArgument(context, node.left);
  const right = evaluateArgument(context, node.right);
  return { value: arithmetic(context, rounding, context.scalar(left), context.scalar(right)), node };
}

export function unary(context: Context, node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Value {
  const { operator } = node;
  const operand = unwrap(node.operand);
  if (operator === Kind.MinusToken && ts.isNumericLiteral(operand)) return literal(node, -Number(operand.text));
  if (operator === Kind.PlusPlusToken || operator === Kind.MinusMinusToken) {
    const place = placeOf(context, operand);
    const old = context.scalar({ value: place.read(), node: operand });
    const value = arithmetic(context, operator === Kind.PlusPlusToken ? "+" : "-", old, numberValue(1));
    place.write({ value, node, target: operand });
    return ts.isPrefixUnaryExpression(node) ? value : old;
  }
  const before = context.scalar(
    operator === Kind.TildeToken ? evaluateRounded(context, operand, "trunc") : evaluateArgument(context, operand),
  );
  if (operator === Kind.MinusToken) return arithmetic(context, "*", before, numberValue(-1));
  if (operator === Kind.TildeToken) return arithmetic(context, "-", numberValue(-1), before);
  return before.kind === "dynamic" ? { ...before, type: "number", source: undefined } : { ...before, type: "number" };
}

export function binary(context: Context, node: ts.BinaryExpression): Value {
  const assigns = isAssignment(node.operatorToken.kind);
  const token = node.operatorToken.getText();
  const operator = assigns ? token.slice(0, -1) : token;
  if (operator === "") return assign(context, node.left, () => evaluateArgument(context, node.right));

  const place = assigns ? placeOf(context, node.left) : undefined;
  const finish = (value: Value): Value => {
    if (context.builder.reachable) place?.write({ value, node: node.right, target: unwrap(node.left) });
    return value;
  };
  const bitwise = BITWISE.find((it) => it === operator);
  const operandAt = (side: ts.Expression): Argument =>
    bitwise ? evaluateRounded(context, side, "trunc") : evaluateArgument(context, side);
  const left = place ? { value: place.read(), node: node.left } : operandAt(node.left);
  if (operator === "&&" || operator === "||" || operator === "??") {
    return shortCircuit(context, node, left, operator, () => finish(evaluate(context, node.right)));
  }
  const right = operandAt(node.right);
  if (operator === ",") return right.value;
  const a = context.scalar(left);
  const b = context.scalar(right);
  const known = bitwise ?? PLAIN.find((it) => it === operator);
  if (known) return finish(arithmetic(context, known, a, b));
  return finish(operator === "/" ? divide(context, node, a, b) : power(context, node, a, b));
}

function divide(context: Context, node: ts.Node, a: Scalar, b: Scalar): Scalar {
  if (b.kind === "constant" && a.kind === "constant") {
    if (b.exact === 0) return arithmetic(context, "trunc", a, b);
    const quotient = foldChecked(context, (x, y) => (y === 0 ? x : x / y), a, b);
    const whole = b.value === 0 || a.value % b.value === 0;
    if (whole || quotient.flaw) return quotient;
    const wrapped = [a, b].find(({ value, exact }) => value !== exact);
    const problem = wrapped ? errors.wideLiteral(String(wrapped.exact)) : errors.bareDivision();
    return { ...quotient, flaw: { problem, node, isMask: false } };
  }
  const cannotHaveFraction = b.kind === "constant" && Math.abs(b.value) <= 1;
  return cannotHaveFraction ? arithmetic(context, "trunc", a, b) : context.fail(errors.bareDivision(), node);
}

function power(context: Context, node: ts.Node, a: Scalar, b: Scalar): Scalar {
  if (a.kind !== "constant" || b.kind !== "constant") {
    return context.fail(
      errors.unsupported("`**` on values that change", "multiply, or use `1 << n` for a power of two"),
      node,
    );
  }
  if (b.value < 0) return context.fail(errors.fractionalLiteral(node.getText()), node);
  return foldChecked(context, (x, y) => x ** y, a, b);
}
