// Dividing a sum by a constant. Each weight is a multiple of the divisor and a remainder. The multiples need no
// instruction, and terms are split into digits until the remainders together fit one 16-bit division.
import { leastBy } from "../../../common/least-by.js";
import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import type { Range } from "../../ir/ir.js";
import type { Writer } from "../../ir/writer.js";
import { fits, magnitudeOf } from "../analysis/intervals.js";
import { gcd, largestDivisor, MAX_FACTOR } from "../rationals.js";
import { compute, digitRanges, splitAtom } from "./arithmetic.js";
import { longDivision } from "./long-division.js";
import {
  type Atom,
  add,
  addConstant,
  bounded,
  cancel,
  commonFactorOf,
  compact,
  constantSum,
  type Sum,
  scale,
  sumOf,
} from "./sum.js";

/** A divisor that can be divided by in two steps, or by long division, is tried directly for this many splits. */
const MAX_SPLITS = 3;

type Split = (atom: Atom, base: number) => readonly [high: Atom, low: Atom];

interface Reduction {
  /** The sum is `multiple * divisor + remainder`. */
  readonly multiple: Sum;
  readonly remainder: Sum;
  readonly splits: number;
}

const widthOf = ({ min, max }: Range): number => max - min;

/** Rounding the multiples to nearest leaves the smallest remainders, and rounding them down leaves none negative. */
class Reducer {
  constructor(
    private readonly divisor: number,
    private readonly round: (value: number) => number,
  ) {}

  /** How much work a reduction takes, found without writing anything. */
  costOf(sum: Sum): number {
    const split: Split = ({ range }, base) => {
      const [high, low] = digitRanges(range, base);
      return [{ range: high }, { range: low }];
    };
    const reduction = sum.terms.size > 0 && this.divisor <= MAX_INT ? this.reduce(sum, split) : undefined;
    if (!reduction) return Infinity;
    const { splits, remainder } = reduction;
    return 2 * splits + remainder.terms.size + (remainder.range.min < 0 ? 0.5 : 0);
  }

  reduce(sum: Sum, split: Split): Reduction | undefined {
    const terms = new Map(sum.terms);
    const maxSplits = this.divisor <= MAX_FACTOR ? MAX_SPLITS + 2 * terms.size : MAX_SPLITS;
    for (let splits = 0; splits <= maxSplits; splits++) {
      const remainders = [...terms].map(([atom, weight]) => [atom, this.remainderOf(weight)] as const);
      const remainder = sumOf(remainders, this.remainderOf(sum.constant));
      if (fits(remainder.range)) return { ...this.withFewestMultiples(terms, remainder, sum.constant), splits };
      const shareOf = ([atom, weight]: readonly [Atom, number]): number => Math.abs(weight) * magnitudeOf(atom.range);
      const [atom, rest] = remainders.reduce((a, b) => (shareOf(b) > shareOf(a) ? b : a));
      if (magnitudeOf(atom.range) < 2) return undefined;
      const base = this.bestBase(atom, rest);
      const weight = terms.get(atom) ?? 0;
      const [high, low] = split(atom, base);
      terms.delete(atom);
      terms.set(high, weight * base).set(low, weight);
    }
    return undefined;
  }

  /** A term that is in both parts is multiplied twice, so it stays whole in the remainder where that still fits. */
  private withFewestMultiples(terms: Sum["terms"], least: Sum, constant: number): Omit<Reduction, "splits"> {
    let remainder = least;
    const multiples = new Map([...terms].map(([atom, weight]) => [atom, this.multipleOf(weight)]));
    for (const [atom, weight] of terms) {
      const whole = sumOf(new Map(remainder.terms).set(atom, weight), remainder.constant);
      const turnsNegative = whole.range.min < 0 && remainder.range.min >= 0;
      if (!remainder.terms.has(atom) || !fits(whole.range) || turnsNegative) continue;
      remainder = whole;
      multiples.delete(atom);
    }
    return { multiple: sumOf(multiples, this.multipleOf(constant)), remainder };
  }

  private multipleOf(weight: number): number {
    return this.round(weight / this.divisor) + 0;
  }

  private remainderOf(weight: number): number {
    return weight - this.multipleOf(weight) * this.divisor;
  }

  /** The base whose two digits leave the smallest remainders. */
  private bestBase({ range }: Atom, remainder: number): number {
    let best = 2;
    let least = Infinity;
    // The low digit alone grows with the base, which ends the search.
    for (let base = 2; base <= magnitudeOf(range) && Math.abs(remainder) * (base - 1) < least; base++) {
      const [high, low] = digitRanges(range, base);
      const width = Math.abs(this.remainderOf(remainder * base)) * widthOf(high) + Math.abs(remainder) * widthOf(low);
      if (width >= least) continue;
      best = base;
      least = width;
    }
    return best;
  }
}

export const costOfDivision = (sum: Sum, divisor: number): number => new Reducer(divisor, Math.round).costOf(sum);

function reduceAndDivide(
  writer: Writer,
  reducer: Reducer,
  sum: Sum,
  divisor: number,
  truncates: boolean,
): Sum | undefined {
  const reduction =
    reducer.costOf(sum) < Infinity && reducer.reduce(sum, (atom, base) => splitAtom(writer, atom, base));
  return reduction ? add(reduction.multiple, divideNarrow(writer, reduction.remainder, divisor, truncates)) : undefined;
}

/** Rounds down, or with `isRough` either way, which can be shorter. */
export function divideByConstant(writer: Writer, dividend: Sum, given: number, isRough: boolean = false): Sum {
  const factor = gcd(commonFactorOf(dividend), given);
  const sum = cancel(dividend, factor);
  const divisor = given / factor;
  if (divisor === 1) return sum;
  const range = {
    min: Math.floor(sum.range.min / divisor),
    max: (isRough ? Math.ceil : Math.floor)(sum.range.max / divisor) + 0,
  };
  if (range.min === range.max) return constantSum(range.min);
  if (fits(sum.range) && divisor <= MAX_INT) return divideNarrow(writer, sum, divisor, isRough);

  const reducers = (isRough ? [Math.round] : [Math.round, Math.floor]).map((round) => new Reducer(divisor, round));
  const ways = [...new Set([sum, compact(sum)])].flatMap((form) => reducers.map((reducer) => ({ form, reducer })));
  const { form, reducer } = leastBy(ways, (way) => way.reducer.costOf(way.form)) ?? ways[0];
  const quotient = reduceAndDivide(writer, reducer, form, divisor, isRough);
  if (quotient) return bounded(quotient, range);
  const first = largestDivisor(divisor, MAX_FACTOR);
  if (first === 1 || first === divisor) return longDivision(writer, sum, constantSum(divisor));
  return divideByConstant(writer, divideByConstant(writer, sum, first), divisor / first, isRough);
}

/** The digits of one value all have its sign, so its multiple can be rounded toward zero with no test of the sign. */
export function truncateMultiple(writer: Writer, dividend: Sum, divisor: number): Sum | undefined {
  const sum = compact(dividend);
  if (sum.terms.size !== 1 || sum.constant !== 0) return undefined;
  const sign = Math.sign([...sum.terms.values()][0]);
  const quotient = reduceAndDivide(writer, new Reducer(divisor, Math.floor), scale(sum, sign), divisor, true);
  const range = { min: Math.trunc(sum.range.min / divisor) + 0, max: Math.trunc(sum.range.max / divisor) + 0 };
  return quotient && bounded(scale(quotient, sign), range);
}

function divideNarrow(writer: Writer, sum: Sum, divisor: number, isRough: boolean): Sum {
  const { min, max } = sum.range;
  const round = isRough ? Math.trunc : Math.floor;
  const range = { min: round(min / divisor) + 0, max: round(max / divisor) + 0 };
  if (range.min === range.max) return constantSum(range.min);
  const isNegated = isRough && min > MIN_INT && [...sum.terms.values()].every((weight) => weight < 0);
  if (isNegated) return scale(divideNarrow(writer, scale(sum, -1), divisor, true), -1);
  if (isRough || min >= 0) return compute(writer, "divide", [sum, constantSum(divisor)], range);
  // The brick rounds toward zero, so a sum that may be negative is lifted above it.
  const lifted = addConstant(sum, -range.min * divisor);
  if (fits(lifted.range)) return addConstant(divideNarrow(writer, lifted, divisor, false), range.min);
  return compute(writer, "floorDivide", [sum, constantSum(divisor)], range);
}
