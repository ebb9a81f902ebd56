// The hooks that instrumented code calls.
import { MAX_INT, MIN_INT } from "../../../compiler/bytecode/machine.js";

function checked(array, key) {
  const isIndex = typeof key === "string" && !Number.isNaN(Number(key));
  if (isIndex && !(key in array)) throw new RangeError(`index ${key} is outside an array of ${array.length}`);
  return key;
}

const BOUNDS = {
  get: (array, key) => array[checked(array, key)],
  set: (array, key, value) => Reflect.set(array, checked(array, key), value),
};

/** An index outside it has no defined result, so a program that uses one proves nothing. */
export const boundedArray = (array) => new Proxy(array, BOUNDS);

/** `notice` hears of each value beyond 16 bits and each division by zero, and `turn` of each turn of a loop. */
export function createHooks(trace, notice, turn) {
  /** `neutral` is the divisor that leaves the dividend. */
  const nonZero = (neutral) => (divisor, line) => {
    if (divisor !== 0) return divisor;
    notice("zeroDivisor", line);
    return neutral;
  };
  return {
    $divisor: nonZero(1),
    $modulus: nonZero(Number.POSITIVE_INFINITY),
    /** `step` is what a postfix operator has added since. */
    $watch(value, line, step) {
      if (typeof value === "number" && (value + step < MIN_INT || value + step > MAX_INT)) notice("overflow", line);
      return value;
    },
    $logNear: (value) => trace.logNear(Math.round(value)),
    $array: boundedArray,
    $turn: turn,
  };
}
