// Interval arithmetic on JavaScript's numbers. Unlike a range in the optimiser, these may be fractions or infinite.
import { MAX_INT, MIN_INT } from "../../bytecode/machine.js";
import type { NumberOp, Range } from "../../ir/ir.js";
import { ANY, exactly, includes, overlap, shiftCounts, union, within } from "../../ir/range.js";

export const UNBOUNDED: Range = { min: -Infinity, max: Infinity };
export const INT32: Range = { min: -(2 ** 31), max: 2 ** 31 - 1 };

export const fits = (range: Range): boolean => range.min >= MIN_INT && range.max <= MAX_INT;
/** Whether the low 16 bits tell all its values apart. */
export const fitsOneVariable = ({ min, max }: Range): boolean => max - min < 2 ** 16;
export const isBounded = ({ min, max }: Range): boolean => max - min < Infinity;
export const magnitudeOf = ({ min, max }: Range): number => Math.max(-min, max);
export const around = (size: number): Range => ({ min: -size, max: size });

export const plus = (a: Range, b: Range): Range => ({ min: a.min + b.min, max: a.max + b.max });

export function times(a: Range, b: Range): Range {
  // Zero times infinity is zero here, since no value is really infinite.
  const corners = [a.min * b.min || 0, a.min * b.max || 0, a.max * b.min || 0, a.max * b.max || 0];
  return { min: Math.min(...corners), max: Math.max(...corners) };
}

export const scaledBy = (range: Range, factor: number): Range => times(range, exactly(factor));

export function absoluteOf(range: Range): Range {
  return { min: Math.max(range.min, -range.max, 0), max: magnitudeOf(range) };
}

/** No divisor but zero is nearer to zero than `least`. Dividing by zero leaves the dividend. */
export function quotientOf(a: Range, b: Range, least: number): Range {
  const sides = [overlap(b, { min: -Infinity, max: -least }), overlap(b, { min: least, max: Infinity })];
  const parts = sides.flatMap((side) => {
    if (!side) return [];
    const corners = [a.min / side.min || 0, a.min / side.max || 0, a.max / side.min || 0, a.max / side.max || 0];
    return [{ min: Math.min(...corners), max: Math.max(...corners) }];
  });
  return [...parts, ...(includes(b, 0) || parts.length === 0 ? [a] : [])].reduce(union);
}

export const ROUNDINGS: Readonly<Partial<Record<string, (value: number) => number>>> = {
  divide: Math.trunc,
  floorDivide: Math.floor,
  ceilDivide: Math.ceil,
  roundDivide: Math.round,
};

/** A bound that floating point has left just beside a whole number or a half may really lie on it. */
export function rounded({ min, max }: Range, round: (value: number) => number): Range {
  const snapped = (value: number): number => {
    const half = Math.round(2 * value) / 2;
    return Math.abs(value - half) < 1e-11 * Math.max(1, Math.abs(value)) ? half : value;
  };
  return { min: round(Math.min(min, snapped(min))) + 0, max: round(Math.max(max, snapped(max))) + 0 };
}

function toInt32(range: Range): Range {
  if (!isBounded(range)) return range.min >= 0 ? { min: 0, max: Infinity } : UNBOUNDED;
  return within(range, INT32) ? range : INT32;
}

/** The least value of the form 2^n - 1 that has every bit of a value, or of its complement if it is negative. */
function allBitsOf({ min, max }: Range): number {
  return isBounded({ min, max }) ? 2 ** (32 - Math.clz32(Math.max(max, -1 - min))) - 1 : Infinity;
}

function bitwiseOf(op: "and" | "or" | "xor", a: Range, b: Range): Range {
  if (op === "and" && (a.min >= 0 || b.min >= 0))
    return { min: 0, max: Math.min(a.min >= 0 ? a.max : Infinity, b.min >= 0 ? b.max : Infinity) };
  const bits = allBitsOf(union(a, b));
  if (a.min >= 0 && b.min >= 0)
    return { min: op === "or" ? Math.max(a.min, b.min) : 0, max: Math.min(bits, a.max + b.max) };
  if (op === "and")
    return { min: -1 - allBitsOf({ min: Math.min(a.min, b.min), max: 0 }), max: Math.max(a.max, b.max) };
  return { min: -1 - bits, max: op === "or" && (a.max < 0 || b.max < 0) ? -1 : bits };
}

/** What a shift multiplies or divides by. */
export function powersOf(count: Range): Range {
  const { min, max } = shiftCounts(count);
  return { min: 2 ** min, max: isBounded(count) ? 2 ** max : Infinity };
}

function shiftOf(op: NumberOp, a: Range, count: Range): Range {
  if (op === "shiftLeft") return toInt32(times(a, powersOf(count)));
  const unsigned = isBounded(a) ? { min: 0, max: 2 ** 32 - 1 } : { min: 0, max: Infinity };
  return rounded(quotientOf(op === "shiftRight" || a.min >= 0 ? a : unsigned, powersOf(count), 1), Math.floor);
}

/** For all operations but the divisions. `areWhole` speaks of the operands. */
export function intervalOf(op: NumberOp, a: Range, b: Range, areWhole: boolean): Range {
  const asInteger = (range: Range): Range => toInt32(areWhole ? range : rounded(range, Math.trunc));
  switch (op) {
    case "add":
      return plus(a, b);
    case "subtract":
      return { min: a.min - b.max, max: a.max - b.min };
    case "multiply":
      return times(a, b);
    case "abs":
      return absoluteOf(a);
    case "sign":
      return { min: Math.sign(a.min), max: Math.sign(a.max) };
    case "min":
    case "max":
      return { min: Math[op](a.min, b.min), max: Math[op](a.max, b.max) };
    case "remainder": {
      const most = includes(b, 0) ? Infinity : magnitudeOf(b) - Number(areWhole);
      return { min: Math.max(Math.min(a.min, 0), -most), max: Math.min(Math.max(a.max, 0), most) };
    }
    case "and":
    case "or":
    case "xor":
      return bitwiseOf(op, asInteger(a), asInteger(b));
    case "shiftLeft":
    case "shiftRight":
    case "shiftRightUnsigned":
      return shiftOf(op, asInteger(a), asInteger(b));
    case "int16":
      // What has no bound in sight has none after wrapping either.
      return fits(a) ? asInteger(a) : isBounded(a) ? ANY : UNBOUNDED;
    default:
      return a;
  }
}
