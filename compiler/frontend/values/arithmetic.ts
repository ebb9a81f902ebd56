// JavaScript's arithmetic. Constants are worked out here, and the rest becomes IR on numbers of any size.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { NumberOp } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { mapOptions } from "./choices.js";
import { type Constant, type Keyed, numberValue, type Scalar, type Value } from "./values.js";

type Operation = readonly [op: NumberOp, apply: (a: number, b: number) => number];

/** The last four are the divisions that give a whole number. */
const OPERATIONS = {
  "+": ["add", (a, b) => a + b],
  "-": ["subtract", (a, b) => a - b],
  "*": ["multiply", (a, b) => a * b],
  "/": ["quotient", (a, b) => a / b],
  "%": ["remainder", (a, b) => a % b],
  "&": ["and", (a, b) => a & b],
  "|": ["or", (a, b) => a | b],
  "^": ["xor", (a, b) => a ^ b],
  "<<": ["shiftLeft", (a, b) => a << b],
  ">>": ["shiftRight", (a, b) => a >> b],
  ">>>": ["shiftRightUnsigned", (a, b) => a >>> b],
  trunc: ["divide", (a, b) => Math.trunc(a / b)],
  floor: ["floorDivide", (a, b) => Math.floor(a / b)],
  ceil: ["ceilDivide", (a, b) => Math.ceil(a / b)],
  round: ["roundDivide", (a, b) => Math.round(a / b)],
} as const satisfies Record<string, Operation>;

export type Operator = keyof typeof OPERATIONS;
export type Rounding = "trunc" | "floor" | "ceil" | "round";

const BITWISE: readonly Operator[] = ["&", "|", "^", "<<", ">>", ">>>"];

export const isOperator = (text: string): text is Operator => Object.hasOwn(OPERATIONS, text);

/** `node` is to blame if the result is not a number. */
export function foldConstants(
  node: ts.Node,
  apply: (...values: number[]) => number,
  operands: readonly Constant[],
): Constant {
  const value = apply(...operands.map((it) => it.value));
  const own = Number.isNaN(value) ? { problem: errors.notANumber("NaN"), node } : undefined;
  return { ...numberValue(value), flaw: operands.find(({ flaw }) => flaw)?.flaw ?? own };
}

export function arithmetic(context: Context, node: ts.Node, operator: Operator, left: Scalar, right: Scalar): Scalar {
  const [op, apply] = OPERATIONS[operator];
  const asOperand = (value: Scalar): Scalar => (BITWISE.includes(operator) ? asInteger(context, node, value) : value);
  const a = asOperand(left);
  const b = asOperand(right);
  if (a.kind === "constant" && b.kind === "constant") return foldConstants(node, apply, [a, b]);
  if ([a, b].some((it) => it.kind === "constant" && Math.abs(it.value) === Infinity))
    context.fail(errors.notANumber("Infinity"), node);
  // Multiplying before dividing keeps `a / b * 100` exact.
  const ratio = operator === "*" ? (varyingRatioOf(a) ?? varyingRatioOf(b)) : undefined;
  if (ratio) {
    const dividend = arithmetic(context, node, "*", ratio[0], varyingRatioOf(a) ? b : a);
    return arithmetic(context, node, "/", dividend, ratio[1]);
  }
  const variable = context.compute(op, context.operand(a), context.operand(b));
  const source = resultsOf(context, node, apply, a, b);
  return { kind: "dynamic", type: "number", variable, source, ratio: operator === "/" ? [a, b] : undefined };
}

/** The sides of a quotient whose divisor is not a constant. */
export function varyingRatioOf(value: Value): readonly [Scalar, Scalar] | undefined {
  return value.kind === "dynamic" && value.ratio?.[1].kind === "dynamic" ? value.ratio : undefined;
}

export function round(context: Context, node: ts.Node, rounding: Rounding, value: Scalar): Scalar {
  const [dividend, divisor] = (value.kind === "dynamic" && value.ratio) || [value, numberValue(1)];
  return arithmetic(context, node, rounding, dividend, divisor);
}

/** Any other fraction is truncated where the bitwise operator is written out. */
export function asInteger(context: Context, node: ts.Node, value: Scalar): Scalar {
  if (value.kind === "constant") return foldConstants(node, (it) => (Number.isInteger(it) ? it : it | 0), [value]);
  return value.ratio ? round(context, node, "trunc", value) : value;
}

/** One of a few constants is still one of a few after an operation with another constant. */
function resultsOf(
  context: Context,
  node: ts.Node,
  apply: Operation[1],
  a: Scalar,
  b: Scalar,
): Keyed<Value> | undefined {
  const picked = a.kind === "dynamic" ? a : b;
  const other = a.kind === "dynamic" ? b : a;
  if (picked.kind !== "dynamic" || !picked.source || other.kind !== "constant") return undefined;
  context.handle(picked.source.options.size);
  const results = mapOptions(picked.source, (option) =>
    option.kind === "constant" ? foldConstants(node, apply, picked === a ? [option, other] : [other, option]) : option,
  );
  // A division by zero gives something else on the brick.
  const areFinite = [...results.options.values()].every((it) => it.kind !== "constant" || Number.isFinite(it.value));
  return areFinite ? results : undefined;
}
