// Dividing a sum by a constant. Each weight is a multiple of the divisor and a remainder. The multiples need no
// instruction, and terms are split into digits until the remainders together fit one 16-bit division.
import { MAX_INT } from "../../bytecode/machine.js";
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
  sumOf,
} from "./sum.js";

/** A divisor that can be divided by in two steps, or by long division, is tried directly for this many splits. */
const MAX_SPLITS = 3;
const MAX_BASE = 4096;

type Split = (atom: Atom, base: number) => readonly [high: Atom, low: Atom];

interface Reduction {
  /** The sum is `multiple * divisor + remainder`. */
  readonly multiple: Sum;
  readonly remainder: Sum;
  readonly splits: number;
}

const widthOf = ({ min, max }: Range): number => max - min;
const nearestRemainder = (weight: number, divisor: number): number => weight - Math.round(weight / divisor) * divisor;

/** The base whose two digits leave the smallest remainders. */
function bestBase({ range }: Atom, remainder: number, divisor: number): number {
  let best = 2;
  let least = Infinity;
  for (let base = 2; base <= Math.min(magnitudeOf(range), MAX_BASE); base++) {
    const [high, low] = digitRanges(range, base);
    const width =
      Math.abs(nearestRemainder(remainder * base, divisor)) * widthOf(high) + Math.abs(remainder) * widthOf(low);
    if (width >= least) continue;
    best = base;
    least = width;
  }
  return best;
}

function reduce(sum: Sum, divisor: number, split: Split): Reduction | undefined {
  const terms = new Map(sum.terms);
  const maxSplits = divisor <= MAX_FACTOR ? MAX_SPLITS + 2 * terms.size : MAX_SPLITS;
  for (let splits = 0; splits <= maxSplits; splits++) {
    const remainders = [...terms].map(([atom, weight]) => [atom, nearestRemainder(weight, divisor)] as const);
    const remainder = sumOf(remainders, nearestRemainder(sum.constant, divisor));
    if (fits(remainder.range)) {
      const multiples = [...terms].map(([atom, weight]) => [atom, Math.round(weight / divisor)] as const);
      return { multiple: sumOf(multiples, Math.round(sum.constant / divisor)), remainder, splits };
    }
    const shareOf = ([atom, weight]: readonly [Atom, number]): number => Math.abs(weight) * magnitudeOf(atom.range);
    const [atom, rest] = remainders.reduce((a, b) => (shareOf(b) > shareOf(a) ? b : a));
    if (magnitudeOf(atom.range) < 2) return undefined;
    const base = bestBase(atom, rest, divisor);
    const weight = terms.get(atom) ?? 0;
    const [high, low] = split(atom, base);
    terms.delete(atom);
    terms.set(high, weight * base).set(low, weight);
  }
  return undefined;
}

/** How many digits a division has to split off, found without writing anything. */
export function costOfDivision(sum: Sum, divisor: number): number {
  const split: Split = ({ range }, base) => {
    const [high, low] = digitRanges(range, base);
    return [{ range: high }, { range: low }];
  };
  const reduction = sum.terms.size > 0 && divisor <= MAX_INT ? reduce(sum, divisor, split) : undefined;
  return reduction ? 2 * reduction.splits + reduction.remainder.terms.size : Infinity;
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

  const easiest = costOfDivision(sum, divisor) <= costOfDivision(compact(sum), divisor) ? sum : compact(sum);
  const isDirect = costOfDivision(easiest, divisor) < Infinity;
  const reduction = isDirect && reduce(easiest, divisor, (atom, base) => splitAtom(writer, atom, base));
  if (reduction)
    return bounded(add(reduction.multiple, divideNarrow(writer, reduction.remainder, divisor, isRough)), range);
  const first = largestDivisor(divisor, MAX_FACTOR);
  if (first === 1 || first === divisor) return longDivision(writer, sum, constantSum(divisor));
  return divideByConstant(writer, divideByConstant(writer, sum, first), divisor / first, isRough);
}

function divideNarrow(writer: Writer, sum: Sum, divisor: number, isRough: boolean): Sum {
  const { min, max } = sum.range;
  const round = isRough ? Math.trunc : Math.floor;
  const range = { min: round(min / divisor) + 0, max: round(max / divisor) + 0 };
  if (range.min === range.max) return constantSum(range.min);
  if (isRough || min >= 0) return compute(writer, "divide", [sum, constantSum(divisor)], range);
  // The brick rounds toward zero, so a sum that may be negative is lifted above it.
  const lifted = addConstant(sum, -range.min * divisor);
  if (fits(lifted.range)) return addConstant(divideNarrow(writer, lifted, divisor, false), range.min);
  return compute(writer, "floorDivide", [sum, constantSum(divisor)], range);
}
