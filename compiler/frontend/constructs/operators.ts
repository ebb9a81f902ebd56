// Unary and binary operators, and assignment.

import { ts } from "ts-morph";
import type { Context } from "../context.js";
import { power } from "../library/math.js";
import { isText, joinText } from "../library/text.js";
import { isAssignment, unwrap } from "../source/syntax.js";
import { arithmetic, isOperator, round } from "../values/arithmetic.js";
import { numberValue, type Value } from "../values/values.js";
import { assign, placeOf } from "./assignment.js";
import { shortCircuit } from "./conditions.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { isInstance } from "./type-tests.js";

const { SyntaxKind: Kind } = ts;

export function unary(context: Context, node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Value {
  const { operator } = node;
  const operand = unwrap(node.operand);
  if (operator === Kind.PlusPlusToken || operator === Kind.MinusMinusToken) {
    const place = placeOf(context, node.operand);
    const old = context.scalar({ value: place.read(), node: operand });
    const value = arithmetic(context, node, operator === Kind.PlusPlusToken ? "+" : "-", old, numberValue(1));
    place.write({ value, node, target: operand });
    return ts.isPrefixUnaryExpression(node) ? value : old;
  }
  const before = context.scalar(evaluateArgument(context, node.operand));
  if (operator === Kind.MinusToken) return arithmetic(context, node, "*", before, numberValue(-1));
  if (operator === Kind.TildeToken && before.kind === "constant")
    return arithmetic(context, node, "^", before, numberValue(-1));
  if (operator === Kind.TildeToken)
    return arithmetic(context, node, "-", numberValue(-1), round(context, node, "trunc", before));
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
  const left = place ? { value: place.read(), node: node.left } : evaluateArgument(context, node.left);
  if (operator === "&&" || operator === "||" || operator === "??") {
    return shortCircuit(context, node, left, operator, () => finish(evaluate(context, node.right)));
  }
  const right = evaluateArgument(context, node.right);
  if (operator === ",") return right.value;
  if (operator === "instanceof") return isInstance(context, left, right);
  if (operator === "+" && (isText(left.value) || isText(right.value)))
    return finish(joinText([left.value, right.value]));
  const a = context.scalar(left);
  const b = context.scalar(right);
  return finish(isOperator(operator) ? arithmetic(context, node, operator, a, b) : power(context, node, a, b));
}
