// A value is the text of a number expression, with its range. It is `dynamic` if the compiler cannot know it, and
// `isBounded` if the compiler is sure to see a bound on it, so that no sum of it wraps. Every wide value and every
// fraction has a bound in sight.
import { MAX_INT, MIN_INT } from "../../../compiler/bytecode/machine.js";
import {
  allBits,
  boundsOf,
  contains,
  FULL,
  isFull,
  isNarrow,
  magnitude,
  mayBeZero,
  RESULTS,
  ROUNDINGS,
  range,
  union,
} from "./ranges.js";

const SMALL = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, -1, -2, -3];
const LARGE = [15, 16, 31, 32, 100, 127, 128, 255, 256, 1000, 1023, 1024, -100, -128, -129, -256];
const EXTREME = [MAX_INT, MAX_INT - 1, MIN_INT, MIN_INT + 1, 16384, -16384, 32000, 181, 182];
export const WIDE = [32768, 40_000, 65_535, 65_536, 65_537, 100_000, 1_000_000, 2 ** 24, -32769, -65_536, -70_000];
export const FRACTIONS = [0.5, 0.5, 0.25, 0.75, 1.5, 2.5, 0.125, 10.375, -0.5, -1.25];
/** No value is more than this many steps of its scale, nor has a finer scale than this. */
const MAX_STEPS = 2 ** 30;
const MAX_SCALE = 64;
const SIGNS = { negation: "-", not: "~" };

export const value = (text, bounds, dynamic = false, isBounded = false) => ({
  text,
  ...boundsOf(bounds),
  dynamic,
  isBounded,
});

export function literal(number) {
  let scale = 1;
  while (!Number.isInteger(number * scale)) scale *= 2;
  return value(number < 0 ? `(${number})` : `${number + 0}`, range(number, number, scale), false, true);
}

export function anyConstant(dice) {
  return literal(dice.pick(dice.pick([SMALL, SMALL, SMALL, SMALL, SMALL, LARGE, LARGE, EXTREME])));
}

/** A constant in the range, often at its edge. */
export function constantIn(dice, bounds) {
  const { low, high, scale } = bounds;
  const any = dice.between(low * scale, high * scale) / scale;
  const choices = [low, high, any, anyConstant(dice).low, anyConstant(dice).low];
  return literal(dice.pick(choices.slice(isFull(bounds) ? 3 : 0).filter((it) => it >= low && it <= high)));
}

/** A constant to compare with: on an edge of the range, just beside one, or inside. */
export function constantNear(dice, bounds) {
  if (dice.chance(isFull(bounds) ? 0.85 : 0.45)) return constantIn(dice, bounds);
  return literal(dice.pick([bounds.low, bounds.high]) + dice.between(-1, 1) / bounds.scale);
}

/** The text without the brackets that surround all of it. */
export const bare = ({ text }) => (text.startsWith("(") ? text.slice(1, -1) : text);

const hasBound = (it) => it.isBounded || !isNarrow(it);

/** Its low 16 bits, if it has more. */
export function narrowed(given) {
  return isNarrow(given) ? given : value(`int16(${bare(given)})`, FULL, given.dynamic, given.isBounded);
}

/** Much the same value, with a bound that the compiler can see. */
export function bounded(given) {
  if (hasBound(given)) return given;
  const made =
    given.low >= 0
      ? written("&", given, literal(allBits(given)))
      : written("%", given, literal(Math.min(magnitude(given) + 1, MAX_INT)));
  return { ...made, isBounded: true };
}

function textOf(operator, a, b) {
  if (operator in SIGNS) return `(${SIGNS[operator]}${a.text})`;
  if (ROUNDINGS.includes(operator)) return `Math.${operator}(${b.text === "1" ? bare(a) : `${a.text} / ${b.text}`})`;
  return operator in Math
    ? `Math.${operator}(${b ? `${a.text}, ${b.text}` : a.text})`
    : `(${a.text} ${operator} ${b.text})`;
}

/** The operation as it stands, whatever its range. */
export function written(operator, a, b) {
  const operands = b ? [a, b] : [a];
  const isMasked = operator === "&" && operands.some((it) => it.low >= 0 && hasBound(it));
  const isReduced = operator === "%" && hasBound(b) && !mayBeZero(b);
  const isBounded = isMasked || isReduced || operands.every(hasBound);
  return value(textOf(operator, a, b), RESULTS[operator](a, b), a.dynamic || b?.dynamic, isBounded);
}

/** Only a division at run time leaves the dividend. Among constants, it is JavaScript's infinity. */
function asRightOperand(operator, a, b) {
  const divides = operator === "%" || ROUNDINGS.includes(operator);
  return divides && mayBeZero(b) && !a.dynamic && !b.dynamic ? written("|", b, literal(1)) : b;
}

const isAffordable = (it) => magnitude(it) * it.scale <= MAX_STEPS && it.scale <= MAX_SCALE;

/** `operator` is a key of `RESULTS`. The result may be wide or a fraction, but is cut if it would need too many bits. */
export function applyExactly(operator, a, given) {
  const b = given && asRightOperand(operator, a, given);
  const plain = written(operator, a, b);
  if (isNarrow(plain)) return plain;
  const made = written(operator, bounded(a), b && asRightOperand(operator, a, bounded(b)));
  if (isAffordable(made)) return made;
  return narrowed(written(operator, narrowed(a), b && asRightOperand(operator, a, narrowed(b))));
}

/** As `applyExactly`, but operands of 16 bits give 16 bits, by `int16` if need be. */
export function apply(operator, a, b) {
  if (!isNarrow(a) || (b && !isNarrow(b))) return applyExactly(operator, a, b);
  return narrowed(written(operator, a, b && asRightOperand(operator, a, b)));
}

/** One of two values. `make` gets both, and gives the text. */
export function either(a, b, make) {
  const both = isNarrow(a) && isNarrow(b) ? [a, b] : [a, b].map(bounded);
  return value(make(...both), union(...both), false, both.every(hasBound));
}

/** Brings a value into a range, as a programmer would: by rounding, and by a mask, a remainder or a clamp. */
export function fit(dice, source, wanted) {
  let given = isNarrow(wanted) ? source : bounded(source);
  if (given.scale > wanted.scale) given = apply(dice.pick(ROUNDINGS), given, literal(1));
  if (contains(wanted, given)) return given;
  if (isFull(wanted) && dice.chance(0.7)) return narrowed(given);
  const { low, high } = wanted;
  const size = Math.floor(high - low) + Number(given.scale === 1);
  const fromZero = (offset) => (low === 0 ? offset : applyExactly("+", offset, literal(low)));
  if (size > 0 && dice.chance(0.65)) {
    const isPowerOfTwo = (size & (size - 1)) === 0;
    if (dice.chance(isPowerOfTwo ? 0.8 : 0.3)) {
      return fromZero(written("&", given, literal(2 ** Math.floor(Math.log2(size)) - 1)));
    }
    if (given.low >= 0) return fromZero(written("%", given, literal(size)));
    // The absolute value of -32768 is no 16-bit number.
    if (given.low > MIN_INT) return fromZero(written("%", written("abs", given), literal(size)));
    return fromZero(written("abs", written("%", given, literal(size))));
  }
  const limit = (operator, inner, bound) =>
    dice.chance(0.5) ? written(operator, inner, literal(bound)) : written(operator, literal(bound), inner);
  const raise = (inner) => (inner.low < low ? limit("max", inner, low) : inner);
  const lower = (inner) => (inner.high > high ? limit("min", inner, high) : inner);
  return dice.chance(0.5) ? raise(lower(given)) : lower(raise(given));
}
