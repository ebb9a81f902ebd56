// A value is the text of a number expression, with its range. It is `dynamic` if the compiler cannot know it.
import { MAX_INT, MIN_INT, wrap16 } from "../../../compiler/bytecode/machine.js";
import { contains, isFull, RESULTS, range } from "./ranges.js";

const SMALL = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, -1, -2, -3];
const LARGE = [15, 16, 31, 32, 100, 127, 128, 255, 256, 1000, 1023, 1024, -100, -128, -129, -256];
const EXTREME = [MAX_INT, MAX_INT - 1, MIN_INT, MIN_INT + 1, 16384, -16384, 32000, 181, 182];

export const value = (text, { low, high }, dynamic = false) => ({ text, low, high, dynamic });
export const literal = (number) => value(number < 0 ? `(${number})` : `${number + 0}`, range(number, number));

export function anyConstant(dice) {
  return literal(dice.pick(dice.pick([SMALL, SMALL, SMALL, SMALL, SMALL, LARGE, LARGE, EXTREME])));
}

/** A constant in the range, often at its edge. */
export function constantIn(dice, { low, high }) {
  const choices = [low, high, dice.between(low, high), anyConstant(dice).low, anyConstant(dice).low];
  const inside = choices.slice(isFull({ low, high }) ? 3 : 0).filter((it) => it >= low && it <= high);
  return literal(dice.pick(inside));
}

/** A constant to compare with: on an edge of the range, just beside one, or inside. */
export function constantNear(dice, bounds) {
  if (dice.chance(isFull(bounds) ? 0.85 : 0.45)) return constantIn(dice, bounds);
  return literal(wrap16(dice.pick([bounds.low, bounds.high]) + dice.between(-1, 1)));
}

/** `operator` is a key of `RESULTS`. */
export function apply(operator, a, b) {
  let text = `(${a.text} ${operator} ${b?.text})`;
  if (operator === "trunc" || operator === "floor") text = `Math.${operator}(${a.text} / ${b.text})`;
  else if (operator in Math) text = `Math.${operator}(${b ? `${a.text}, ${b.text}` : a.text})`;
  return value(text, RESULTS[operator](a, b), a.dynamic || b?.dynamic);
}

/** Brings a value into a range, as a programmer would: by a mask, a remainder or a clamp, and only if it needs it. */
export function fit(dice, given, wanted) {
  if (contains(wanted, given)) return given;
  const { low, high } = wanted;
  const size = high - low + 1;
  const fromZero = (offset) => (low === 0 ? offset : apply("+", offset, literal(low)));
  if (size <= MAX_INT && dice.chance(0.65)) {
    const isPowerOfTwo = (size & (size - 1)) === 0;
    if (dice.chance(isPowerOfTwo ? 0.8 : 0.3)) {
      return fromZero(apply("&", given, literal(2 ** Math.floor(Math.log2(size)) - 1)));
    }
    return fromZero(apply("%", given.low < 0 ? apply("abs", given) : given, literal(size)));
  }
  const limit = (operator, inner, bound) =>
    dice.chance(0.5) ? apply(operator, inner, literal(bound)) : apply(operator, literal(bound), inner);
  const raise = (inner) => (inner.low < low ? limit("max", inner, low) : inner);
  const lower = (inner) => (inner.high > high ? limit("min", inner, high) : inner);
  return dice.chance(0.5) ? raise(lower(given)) : lower(raise(given));
}

/** The text without the brackets that surround all of it. */
export const bare = ({ text }) => (text.startsWith("(") ? text.slice(1, -1) : text);
