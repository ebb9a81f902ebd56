// Bounds on what an expression can be in JavaScript. They keep indexes and arguments legal, and say where the edges are.
import { MAX_INT, MIN_INT } from "../../../compiler/bytecode/machine.js";

/** Every value in it is a multiple of one over `scale`, which is a power of two, so JavaScript holds it exactly. */
export const range = (low, high, scale = 1) => ({ low, high, scale });
export const boundsOf = ({ low, high, scale }) => range(low, high, scale);
export const FULL = range(MIN_INT, MAX_INT);
const INT32 = range(-(2 ** 31), 2 ** 31 - 1);

export const contains = (outer, inner) =>
  outer.low <= inner.low && inner.high <= outer.high && inner.scale <= outer.scale;
export const isFull = (it) => contains(it, FULL) && contains(FULL, it);
/** Whether it is a whole number of 16 bits. */
export const isNarrow = (it) => contains(FULL, it);
export const union = (a, b) => range(Math.min(a.low, b.low), Math.max(a.high, b.high), Math.max(a.scale, b.scale));
export const magnitude = (it) => Math.max(-it.low, it.high);
export const mayBeZero = (it) => it.low <= 0 && it.high >= 0;

const byCorners =
  (apply, scaleOf = Math.max) =>
  (a, b) => {
    const values = [apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)];
    return range(Math.min(...values) + 0, Math.max(...values) + 0, scaleOf(a.scale, b.scale));
  };
const whole = () => 1;
const quotient = (round) => (a, b) => {
  const most = magnitude(a) * b.scale;
  return byCorners((x, y) => round(x / y), whole)(...(mayBeZero(b) ? [range(-most, most), range(1, 1)] : [a, b]));
};
const truncated = (it) => range(Math.trunc(it.low), Math.trunc(it.high));
const shift = (apply) => (a, b) =>
  byCorners(apply)(truncated(a), contains(range(0, 31), truncated(b)) ? truncated(b) : range(0, 31));
const shiftRight = shift((x, y) => x >> y);
export const allBits = ({ low, high }) => 2 ** (32 - Math.clz32(Math.max(high, -1 - low))) - 1;
function bits(a, b) {
  const both = truncated(union(a, b));
  return range(both.low < 0 ? -1 - allBits(both) : 0, allBits(both));
}

export const ROUNDINGS = ["trunc", "floor", "ceil", "round"];

/** A rounding's is that of a quotient. */
export const RESULTS = {
  "+": byCorners((x, y) => x + y),
  "-": byCorners((x, y) => x - y),
  "*": byCorners(
    (x, y) => x * y,
    (x, y) => x * y,
  ),
  /** Only by a constant power of two. */
  "/": (a, b) => range(a.low / b.low, a.high / b.low, a.scale * b.low),
  ...Object.fromEntries(ROUNDINGS.map((name) => [name, quotient(Math[name])])),
  "%"(a, b) {
    const scale = Math.max(a.scale, b.scale);
    const limit = mayBeZero(b) ? magnitude(a) : magnitude(b) - 1 / scale;
    return range(Math.max(Math.min(a.low, 0), -limit), Math.min(Math.max(a.high, 0), limit), scale);
  },
  "&"(a, b) {
    const highs = [a, b].filter(({ low }) => low >= 0).map(({ high }) => Math.trunc(high));
    return highs.length > 0 ? range(0, Math.min(...highs)) : bits(a, b);
  },
  "|": bits,
  "^": bits,
  "<<"(a, b) {
    const exact = shift((x, y) => x * 2 ** y)(a, b);
    return contains(INT32, exact) ? exact : INT32;
  },
  ">>": shiftRight,
  ">>>": (a, b) => (a.low < 0 ? shift((x, y) => x >>> y)(range(0, 2 ** 32 - 1), b) : shiftRight(a, b)),
  min: byCorners(Math.min),
  max: byCorners(Math.max),
  abs: (a) => range(Math.max(0, a.low, -a.high), magnitude(a), a.scale),
  sign: (a) => range(Math.sign(a.low), Math.sign(a.high)),
  negation: (a) => range(0 - a.high, 0 - a.low, a.scale),
  not: (a) => range(~a.high, ~a.low),
};
