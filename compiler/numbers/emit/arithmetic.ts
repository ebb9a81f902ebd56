// The instructions for a sum's low 16 bits, and for the product of two sums.
import { MAX_INT, wrap16 } from "../../bytecode/machine.js";
import { variableOf } from "../../ir/def-use.js";
import { type Assignment, constant, type Operand, type Range, use, type Variable } from "../../ir/ir.js";
import { ANY } from "../../ir/range.js";
import type { Writer } from "../../ir/writer.js";
import { fits, magnitudeOf, times } from "../analysis/intervals.js";
import { type Atom, add, atomSum, bounded, compact, constantSum, type Sum, scale, sumOf } from "./sum.js";

/** Weights modulo 2^16, by variable. */
interface LowForm {
  readonly weights: ReadonlyMap<Variable, number>;
  readonly constant: number;
}

const costOf = ({ weights }: LowForm): number =>
  [...weights.values()].reduce((cost, weight) => cost + (Math.abs(weight) === 1 ? 1 : 3), 0);

function lowFormOf(sum: Sum): LowForm {
  const weights = new Map<Variable, number>();
  let total = wrap16(sum.constant);
  for (const [{ operand, definition }, exact] of sum.terms) {
    const weight = wrap16(exact);
    const variable = variableOf(operand);
    const part = definition ? lowFormOf(definition) : { weights: new Map(variable && [[variable, 1]]), constant: 0 };
    total = wrap16(total + weight * (operand?.kind === "constant" ? operand.value : part.constant));
    for (const [it, factor] of part.weights) weights.set(it, wrap16((weights.get(it) ?? 0) + weight * factor));
  }
  const own = { weights: new Map([...weights].filter(([, weight]) => weight !== 0)), constant: total };
  const other = sum.congruent && lowFormOf(sum.congruent);
  return other && costOf(other) < costOf(own) ? other : own;
}

/** Works the sum out in the brick's own arithmetic, which wraps. For a sum that fits 16 bits, that is its value. */
export function lowBitsOf(writer: Writer, sum: Sum): Operand {
  const form = lowFormOf(sum);
  const product = (variable: Variable, weight: number): Operand =>
    weight === 1 ? use(variable) : writer.compute("multiply", [use(variable), constant(weight)]);
  const terms = [...form.weights];
  // A variable that is being updated usually comes first. Adding the rest to it last lets it change in place.
  const last = terms.length > 1 ? terms.find(([, weight]) => weight === 1) : undefined;
  // A term that has to be multiplied is copied anyway, so the others are added to that copy.
  const rank = (weight: number): number => (weight === -1 ? 2 : Number(weight === 1));
  const others = terms.filter((term) => term !== last).sort(([, a], [, b]) => rank(a) - rank(b));
  const isSubtracted = last !== undefined && others.every(([, weight]) => weight < 0);
  let total: Operand | undefined;
  for (const [variable, signed] of others) {
    const weight = isSubtracted ? wrap16(-signed) : signed;
    if (weight === -1 && total) total = writer.compute("subtract", [total, use(variable)]);
    else total = total ? writer.compute("add", [total, product(variable, weight)]) : product(variable, weight);
  }
  if (!total) return constant(form.constant);
  if (last) total = writer.compute(isSubtracted ? "subtract" : "add", [use(last[0]), total]);
  return form.constant === 0 ? total : writer.compute("add", [total, constant(form.constant)]);
}

/** An operand that tells the optimiser its range. The sum must fit 16 bits. */
export function operandOf(writer: Writer, sum: Sum): Operand {
  const operand = lowBitsOf(writer, sum);
  return operand.kind === "variable" ? { ...operand, range: sum.range } : operand;
}

/** One instruction, or one operation that is expanded later, on sums that fit 16 bits. */
export function compute(writer: Writer, op: Assignment["op"], sums: readonly Sum[], range: Range): Sum {
  const operands = sums.map((sum) => operandOf(writer, sum));
  return atomSum({ operand: writer.compute(op, operands), range });
}

/** The same sum, worked out now, so that it is not worked out again at each use. */
export function evaluated(writer: Writer, sum: Sum): Sum {
  return fits(sum.range) ? atomSum({ operand: lowBitsOf(writer, sum), range: sum.range }) : sum;
}

function inVariable(writer: Writer, atom: Atom): Atom {
  return atom.definition ? { operand: lowBitsOf(writer, atom.definition), range: atom.range } : atom;
}

/** The ranges of `high` and `low` in `high * base + low`, where both have the sign of the whole. */
export function digitRanges({ min, max }: Range, base: number): readonly [high: Range, low: Range] {
  return [
    { min: Math.trunc(min / base) + 0, max: Math.trunc(max / base) + 0 },
    { min: Math.min(0, Math.max(min, 1 - base)), max: Math.max(0, Math.min(max, base - 1)) },
  ];
}

/** Takes one division. The low digit is worked out only if something needs it alone. */
export function splitAtom(writer: Writer, atom: Atom, base: number): readonly [high: Atom, low: Atom] {
  const [highRange, lowRange] = digitRanges(atom.range, base);
  const whole = inVariable(writer, atom);
  const high = {
    operand: writer.compute("divide", [operandOf(writer, atomSum(whole)), constant(base)]),
    range: highRange,
  };
  return [high, { range: lowRange, definition: add(atomSum(whole), sumOf([[high, -base]], 0)) }];
}

/** Long multiplication: the larger factor is split into digits until each product fits. */
function productOf(writer: Writer, a: Atom, b: Atom): Sum {
  const range = times(a.range, b.range);
  if (fits(range)) return compute(writer, "multiply", [atomSum(a), atomSum(b)], range);
  const isLarger = magnitudeOf(a.range) >= magnitudeOf(b.range);
  const smaller = inVariable(writer, isLarger ? b : a);
  const fitting = 2 ** Math.floor(Math.log2(MAX_INT / magnitudeOf(smaller.range) + 1));
  const base = fitting < 16 ? 256 : Math.min(fitting, 2 ** 14);
  const [high, low] = splitAtom(writer, isLarger ? a : b, base);
  return bounded(add(scale(productOf(writer, high, smaller), base), productOf(writer, low, smaller)), range);
}

export function multiply(writer: Writer, left: Sum, right: Sum): Sum {
  if (left.terms.size === 0) return scale(right, left.constant);
  if (right.terms.size === 0) return scale(left, right.constant);
  const a = compact(left);
  const b = compact(right);
  let product = add(scale(sumOf(a.terms, 0), b.constant), scale(sumOf(b.terms, b.constant), a.constant));
  for (const [x, xWeight] of a.terms)
    for (const [y, yWeight] of b.terms) product = add(product, scale(productOf(writer, x, y), xWeight * yWeight));
  const low = writer.compute("multiply", [lowBitsOf(writer, left), lowBitsOf(writer, right)]);
  const range = times(left.range, right.range);
  if (range.min === range.max) return constantSum(range.min);
  return {
    ...bounded(product, range),
    congruent: product.terms.size > 1 ? atomSum({ operand: low, range: ANY }) : undefined,
  };
}
