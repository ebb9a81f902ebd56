// Comparing sums, and what is built on that: signs and absolute values.
import { MIN_INT } from "../../bytecode/machine.js";
import { holds } from "../../ir/fold.js";
import { type Branch, constant, type Operand, type Relation, use } from "../../ir/ir.js";
import { includes, union } from "../../ir/range.js";
import type { Writer } from "../../ir/writer.js";
import { absoluteOf, fits, fitsOneVariable, magnitudeOf } from "../analysis/intervals.js";
import { MAX_FACTOR } from "../rationals.js";
import { compute, lowBitsOf, multiply, operandOf } from "./arithmetic.js";
import { costOfDivision, divideByConstant } from "./short-division.js";
import {
  addConstant,
  atomSum,
  bounded,
  cancel,
  commonFactorOf,
  compact,
  constantSum,
  type Sum,
  scale,
  subtract,
} from "./sum.js";

type Test = Pick<Branch, "operands" | "relation">;

const ZERO = constant(0);
const decided = (outcome: boolean): Test => ({ operands: [ZERO, ZERO], relation: outcome ? "==" : "!=" });

/** Writes what comes before the test, and gives a test of 16-bit values that has the same outcome. */
export function comparison(writer: Writer, a: Sum, relation: Relation, b: Sum): Test {
  const difference = subtract(a, b);
  const { min, max } = difference.range;
  if (min === max || min > 0 || max < 0) return decided(holds(relation, min, 0));
  if (fits(a.range) && fits(b.range) && a.terms.size > 0 && b.terms.size > 0)
    return { operands: [operandOf(writer, a), operandOf(writer, b)], relation };
  if (relation === "==" || relation === "!=") return { operands: [zeroUnless(writer, difference), ZERO], relation };
  const isStrict = relation === "<" || relation === ">=";
  return testBelowZero(writer, isStrict ? difference : addConstant(difference, -1), relation[0] === "<" ? "<" : ">=");
}

/** Rounding down keeps the sign, so the sum is divided until it fits. */
function testBelowZero(writer: Writer, given: Sum, relation: "<" | ">="): Test {
  if (given.range.min >= 0 || given.range.max < 0) return decided(holds(relation, given.range.min, 0));
  const sum = cancel(given, commonFactorOf(given));
  if (!fitsOneVariable(sum.range))
    return testBelowZero(writer, divideByConstant(writer, sum, cheapestDivisor(sum)), relation);
  // The constant goes to the other side if it can, and otherwise the range is centred on zero.
  const shifts = [-sum.constant, 0, MIN_INT - sum.range.min];
  const shift = shifts.find((it) => fits(addConstant(sum, it).range)) ?? 0;
  return { operands: [operandOf(writer, addConstant(sum, shift)), constant(shift + 0)], relation };
}

function cheapestDivisor(sum: Sum): number {
  const least = 2 ** Math.ceil(Math.log2(magnitudeOf(sum.range) / -MIN_INT));
  const weights = [...sum.terms.values()].map(Math.abs).filter((weight) => weight >= least);
  const candidates = [...weights, Math.max(least, 2)].filter((it) => it > 1);
  const best = candidates.reduce((a, b) => (costOfDivision(sum, b) < costOfDivision(sum, a) ? b : a));
  return costOfDivision(sum, best) < Infinity ? best : MAX_FACTOR;
}

/** A 16-bit value that is zero just when the sum is. */
function zeroUnless(writer: Writer, sum: Sum): Operand {
  const factor = commonFactorOf(sum);
  if (factor > 1) return sum.constant % factor === 0 ? zeroUnless(writer, cancel(sum, factor)) : constant(1);
  const low = lowBitsOf(writer, sum);
  if (magnitudeOf(sum.range) < 2 ** 16) return low;
  return writer.compute("or", [low, zeroUnless(writer, divideByConstant(writer, sum, MAX_FACTOR))]);
}

export function when(writer: Writer, a: Sum, relation: Relation, b: Sum, body: () => void): void {
  const test = comparison(writer, a, relation, b);
  writer.when(test.operands[0], test.relation, test.operands[1], body);
}

/** `ifTrue` where the relation holds, and `ifFalse` elsewhere. */
export function flagFor(
  writer: Writer,
  a: Sum,
  relation: Relation,
  b: Sum,
  ifTrue: number = 1,
  ifFalse: number = 0,
): Sum {
  const flag = writer.copy(constant(ifFalse));
  when(writer, a, relation, b, () => writer.assign(flag, "set", [constant(ifTrue)]));
  return atomSum({ operand: use(flag), range: union(constantSum(ifTrue).range, constantSum(ifFalse).range) });
}

/** A sum's absolute value, and what to multiply that by to get the sum back. With `isNeverZero`, that is 1 or -1. */
export function withoutSign(writer: Writer, given: Sum, isNeverZero: boolean = false): { size: Sum; sign: Sum } {
  if (given.range.min >= 0) return { size: given, sign: constantSum(1) };
  if (given.range.max <= 0 && !(isNeverZero && given.range.max === 0))
    return { size: scale(given, -1), sign: constantSum(-1) };
  const sum = compact(given);
  const [[atom, weight], ...others] = sum.terms;
  const isOneAtom = others.length === 0 && sum.constant === 0 && atom.range.min > MIN_INT;
  const sign =
    isOneAtom && !(isNeverZero && includes(given.range, 0))
      ? scale(compute(writer, "sign", [atomSum(atom)], { min: -1, max: 1 }), Math.sign(weight))
      : flagFor(writer, sum, "<", constantSum(0), -1, 1);
  const size = isOneAtom
    ? scale(compute(writer, "abs", [atomSum(atom)], absoluteOf(atom.range)), Math.abs(weight))
    : multiply(writer, sum, sign);
  return { size: bounded(size, absoluteOf(given.range)), sign };
}
