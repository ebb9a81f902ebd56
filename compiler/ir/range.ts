// Arithmetic on ranges of values.
import { MAX_INT, MIN_INT } from "../bytecode/machine.js";
import { fold, negated } from "./fold.js";
import type { Assignment, Operand, Range, Relation } from "./ir.js";

export const ANY: Range = { min: MIN_INT, max: MAX_INT };
export const exactly = (value: number): Range => ({ min: value, max: value });
export const soleValue = ({ min, max }: Range): number | undefined => (min === max ? min : undefined);
export const within = (inner: Range, outer: Range): boolean => inner.min >= outer.min && inner.max <= outer.max;
export const includes = ({ min, max }: Range, value: number): boolean => min <= value && value <= max;

export function rangeOf(operand: Operand): Range {
  return operand.kind === "constant" ? exactly(operand.value) : (operand.range ?? ANY);
}

export function union(a: Range, b: Range): Range {
  return within(b, a) ? a : { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
}

export function overlap(a: Range, b: Range): Range | undefined {
  if (within(a, b)) return a;
  const min = Math.max(a.min, b.min);
  const max = Math.min(a.max, b.max);
  return min <= max ? { min, max } : undefined;
}

const spanning = (values: readonly number[]): Range => ({ min: Math.min(...values) + 0, max: Math.max(...values) + 0 });

function atCorners(a: Range, b: Range, apply: (x: number, y: number) => number): Range {
  return spanning([apply(a.min, b.min), apply(a.min, b.max), apply(a.max, b.min), apply(a.max, b.max)]);
}

function quotients(a: Range, b: Range, round: (value: number) => number): Range {
  const divisors = [overlap(b, { min: MIN_INT, max: -1 }), overlap(b, { min: 1, max: MAX_INT })];
  const parts = divisors.flatMap((part) => (part ? [atCorners(a, part, (x, y) => round(x / y))] : []));
  return [...parts, ...(includes(b, 0) ? [a] : [])].reduce(union);
}

/** The least value of the form 2^n - 1 that has every bit of a value, or of its complement if it is negative. */
export function bitsOf({ min, max }: Range): number {
  return 2 ** (32 - Math.clz32(Math.max(max, ~min))) - 1;
}

function bitwise(op: "and" | "or" | "xor", a: Range, b: Range): Range {
  const bits = bitsOf(union(a, b));
  if (op === "and" && (a.min >= 0 || b.min >= 0)) {
    return { min: 0, max: Math.min(a.min >= 0 ? a.max : MAX_INT, b.min >= 0 ? b.max : MAX_INT) };
  }
  if (a.min < 0 || b.min < 0) return { min: ~bits, max: bits };
  return { min: op === "or" ? Math.max(a.min, b.min) : 0, max: Math.min(bits, a.max + b.max) };
}

/** JavaScript uses only the low five bits of a shift's count. */
export const shiftCounts = (count: Range): Range =>
  count.min === count.max ? exactly(count.min & 31) : within(count, { min: 0, max: 31 }) ? count : { min: 0, max: 31 };

/** The results before they wrap, so that an overflow shows. */
export function unwrappedRange(op: Assignment["op"], [a, b]: readonly Range[]): Range {
  switch (op) {
    case "forget":
      return ANY;
    case "set":
      return a;
    case "sign":
      return spanning([Math.sign(a.min), Math.sign(a.max)]);
    case "abs":
      return spanning([fold(op, [a.min]), fold(op, [a.max]), ...(includes(a, 0) ? [0] : [])]);
    case "add":
      return { min: a.min + b.min, max: a.max + b.max };
    case "subtract":
      return { min: a.min - b.max, max: a.max - b.min };
    case "multiply":
      return atCorners(a, b, (x, y) => x * y);
    case "divide":
      return quotients(a, b, Math.trunc);
    case "floorDivide":
      return quotients(a, b, Math.floor);
    case "remainder": {
      const most = includes(b, 0) ? -MIN_INT : Math.max(-b.min, b.max) - 1;
      return spanning([0, Math.max(Math.min(a.min, 0), -most), Math.min(Math.max(a.max, 0), most)]);
    }
    case "and":
    case "or":
    case "xor":
      return bitwise(op, a, b);
    case "shiftLeft":
      return atCorners(a, shiftCounts(b), (x, bits) => x * 2 ** bits);
    case "shiftRightUnsigned":
    case "shiftRight":
      return op === "shiftRight" || a.min >= 0 ? atCorners(a, shiftCounts(b), (x, bits) => x >> bits) : ANY;
    case "min":
    case "max":
      return atCorners(a, b, Math[op]);
  }
}

export function mayOverflow({ op, operands }: Assignment): boolean {
  // The absolute value saturates, so its result's range does not show it.
  if (op === "abs") return includes(rangeOf(operands[0]), MIN_INT);
  return !within(unwrappedRange(op, operands.map(rangeOf)), ANY);
}

export function resultRange(op: Assignment["op"], operands: readonly Range[]): Range {
  const values = operands.flatMap((range) => soleValue(range) ?? []);
  if (op !== "forget" && values.length === operands.length) return exactly(fold(op, values));
  const range = unwrappedRange(op, operands);
  return within(range, ANY) ? range : ANY;
}

/** The values of `a` that stand in this relation to some value of `b`, or undefined if there are none. */
export function narrowed(a: Range, relation: Relation, b: Range): Range | undefined {
  if (relation === "==") return overlap(a, b);
  if (relation === "!=") {
    const value = soleValue(b);
    return overlap(a, { min: a.min + Number(value === a.min), max: a.max - Number(value === a.max) });
  }
  const strict = Number(relation.length === 1);
  const allowed = relation[0] === "<" ? { min: MIN_INT, max: b.max - strict } : { min: b.min + strict, max: MAX_INT };
  return overlap(a, allowed);
}

/** Whether the relation holds, if that is the same for all values. */
export function outcome(a: Range, relation: Relation, b: Range): boolean | undefined {
  if (!narrowed(a, relation, b)) return false;
  return narrowed(a, negated(relation), b) ? undefined : true;
}
