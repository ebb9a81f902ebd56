// The hooks that instrumented code calls: JavaScript's operations, with the language's four stated exceptions.
import { MAX_INT, wrap16 } from "../../../compiler/bytecode/machine.js";
import { ARITHMETIC } from "./instrument.js";

const OPERATIONS = Object.fromEntries(
  ARITHMETIC.map((token) => [token, new Function("a", "b", `return a ${token} b`)]),
);
/** These lose nothing, even where a mask such as 0x8000 makes JavaScript's result positive. */
const BITWISE = ["&", "|", "^"];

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

/** `notice` hears of each overflow and division by zero, and `turn` of each turn of a loop. */
export function createHooks(notice, turn) {
  return {
    $operate(token, a, b, line) {
      if (b === 0 && (token === "/" || token === "%")) {
        notice("zeroDivisor", line);
        return a;
      }
      const exact = OPERATIONS[token](a, b);
      // A fraction is on its way to being rounded.
      if (!Number.isInteger(exact)) return exact;
      // JavaScript's own shift drops what passes 32 bits, which is an overflow all the same.
      const whole = token === "<<" ? a * 2 ** (b & 31) : exact;
      if (wrap16(exact) !== whole && !BITWISE.includes(token)) notice("overflow", line);
      return wrap16(exact);
    },
    $abs(line, value) {
      if (Math.abs(value) > MAX_INT) notice("overflow", line);
      return Math.min(Math.abs(value), MAX_INT);
    },
    $with: (change, object, key) => change(object, key),
    $array: boundedArray,
    $turn: turn,
  };
}
