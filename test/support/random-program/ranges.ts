// Bounds on what an expression can be. They keep indexes and arguments legal, and say where the edges are.
import { MAX_INT, MIN_INT } from "../../../compiler/bytecode/machine.js";

export const range = (low, high) => ({ low, high });
export const FULL = range(MIN_INT, MAX_INT);

export const contains = (outer, inner) => outer.low <= inner.low && inner.high <= outer.high;
export const isFull = (it) => contains(it, FULL);
export const union = (a, b) => range(Math.min(a.low, b.low), Math.max(a.high, b.high));

function spanning(...values) {
  const found = range(Math.min(...values), Math.max(...values));
  return contains(FULL, found) ? found : FULL;
}

const byCorners = (apply) => (a, b) =>
  spanning(apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high));
const mayBeZero = (it) => it.low <= 0 && it.high >= 0;
const magnitude = (it) => Math.max(-it.low, it.high);
const division = (round) => (a, b) =>
  mayBeZero(b) ? spanning(-magnitude(a), magnitude(a)) : byCorners((x, y) => round(x / y))(a, b);
const shift = (apply) => (a, b) => byCorners(apply)(a, contains(range(0, 31), b) ? b : range(0, 31));
const shiftRight = shift((x, y) => x >> y);
const bits = (a, b) => (a.low < 0 || b.low < 0 ? FULL : range(0, 2 ** (32 - Math.clz32(a.high | b.high)) - 1));

export const RESULTS = {
  "+": byCorners((x, y) => x + y),
  "-": byCorners((x, y) => x - y),
  "*": byCorners((x, y) => x * y),
  trunc: division(Math.trunc),
  floor: division(Math.floor),
  "%"(a, b) {
    const limit = mayBeZero(b) ? -MIN_INT : magnitude(b) - 1;
    return range(Math.max(Math.min(a.low, 0), -limit), Math.min(Math.max(a.high, 0), limit));
  },
  "&"(a, b) {
    const highs = [a, b].filter(({ low }) => low >= 0).map(({ high }) => high);
    return highs.length > 0 ? range(0, Math.min(...highs)) : FULL;
  },
  "|": bits,
  "^": bits,
  "<<": shift((x, y) => x * 2 ** y),
  ">>": shiftRight,
  ">>>": (a, b) => (a.low < 0 ? FULL : shiftRight(a, b)),
  min: byCorners(Math.min),
  max: byCorners(Math.max),
  abs: (a) => range(Math.min(Math.max(0, a.low, -a.high), MAX_INT), Math.min(magnitude(a), MAX_INT)),
  sign: (a) => range(Math.sign(a.low), Math.sign(a.high)),
};
