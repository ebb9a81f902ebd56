// A whole number of any size, as a weighted sum of 16-bit values. Adding two sums, or multiplying one by a constant,
// takes no instruction. Only a division, a comparison or a store has to bring the terms together.
import type { Operand, Range } from "../../ir/ir.js";
import { exactly, overlap, soleValue } from "../../ir/range.js";
import { fits, fitsOneVariable, plus, scaledBy } from "../analysis/intervals.js";
import { gcd } from "../rationals.js";

/** A 16-bit value that does not change. It is in a variable, or else it is a sum that has not been worked out yet. */
export interface Atom {
  readonly range: Range;
  readonly operand?: Operand;
  readonly definition?: Sum;
}

export interface Sum {
  readonly terms: ReadonlyMap<Atom, number>;
  readonly constant: number;
  /** It may be tighter than the terms show. */
  readonly range: Range;
  /** Another sum with the same low 16 bits, which may be quicker to work out. */
  readonly congruent?: Sum;
}

export const constantSum = (value: number): Sum => ({ terms: new Map(), constant: value, range: exactly(value) });

export function atomSum(atom: Atom): Sum {
  const value = soleValue(atom.range);
  return value === undefined ? { terms: new Map([[atom, 1]]), constant: 0, range: atom.range } : constantSum(value);
}

export function sumOf(terms: Iterable<readonly [Atom, number]>, constant: number): Sum {
  const merged = new Map<Atom, number>();
  for (const [atom, weight] of terms) merged.set(atom, (merged.get(atom) ?? 0) + weight);
  const kept = [...merged].filter(([, weight]) => weight !== 0);
  const range = kept.reduce((all, [atom, weight]) => plus(all, scaledBy(atom.range, weight)), exactly(constant));
  return { terms: new Map(kept), constant, range };
}

/** The same sum, now known to lie within `range`. */
export function bounded(sum: Sum, range: Range): Sum {
  return { ...sum, range: overlap(sum.range, range) ?? sum.range };
}

export function add(a: Sum, b: Sum): Sum {
  const sum = bounded(sumOf([...a.terms, ...b.terms], a.constant + b.constant), plus(a.range, b.range));
  return a.congruent || b.congruent ? { ...sum, congruent: add(a.congruent ?? a, b.congruent ?? b) } : sum;
}

export function scale(sum: Sum, factor: number): Sum {
  const terms = [...sum.terms].map(([atom, weight]) => [atom, weight * factor] as const);
  const congruent = sum.congruent && scale(sum.congruent, factor);
  return { ...sumOf(terms, sum.constant * factor + 0), range: scaledBy(sum.range, factor), congruent };
}

export const subtract = (a: Sum, b: Sum): Sum => add(a, scale(b, -1));
export const addConstant = (sum: Sum, value: number): Sum => add(sum, constantSum(value));

/** The greatest factor of all the weights. It is 0 for a constant. */
export const commonFactorOf = ({ terms }: Sum): number => [...terms.values()].reduce(gcd, 0);

/** Divides by a factor of all the weights, and rounds down. */
export function cancel(sum: Sum, factor: number): Sum {
  if (factor === 1) return sum;
  const terms = [...sum.terms].map(([atom, weight]) => [atom, weight / factor] as const);
  const range = { min: Math.floor(sum.range.min / factor), max: Math.floor(sum.range.max / factor) };
  return bounded(sumOf(terms, Math.floor(sum.constant / factor)), range);
}

/** The same number in one term, if it is a multiple of something that fits 16 bits. */
export function compact(sum: Sum): Sum {
  const asAtom = (definition: Sum): Sum => atomSum({ range: definition.range, definition });
  const factor = commonFactorOf(sum);
  if (factor === 0 || (sum.terms.size === 1 && !sum.congruent && !fits(sum.range))) return sum;
  if (factor === 1 && fits(sum.range)) return asAtom(sum);
  const reduced = cancel(sum, factor);
  if (!fits(reduced.range)) return sum;
  return addConstant(scale(asAtom(reduced), factor), sum.constant - reduced.constant * factor);
}

/** The value in `range` that has these low 16 bits. The range must have no two such. */
export function fromLowBits(operand: Operand, range: Range): Sum {
  if (fits(range)) return atomSum({ operand, range });
  if (!fitsOneVariable(range)) throw new Error(`16 bits cannot tell ${range.min} to ${range.max} apart`);
  const offset = range.min >= 0 && range.max < 2 ** 16 ? 2 ** 15 : range.min + 2 ** 15;
  const low = { operand, range: { min: -(2 ** 15), max: 2 ** 15 - 1 } };
  const definition = sumOf([[low, 1]], -offset);
  return addConstant(atomSum({ range: plus(range, exactly(-offset)), definition }), offset);
}
