// What the operators give for 16-bit operands, before the result wraps. The optimiser and the simulator share it.
import { MAX_INT } from "./machine.js";

type Shift = "shiftLeft" | "shiftRight" | "shiftRightUnsigned";
type Arithmetic = "add" | "subtract" | "multiply" | "divide" | "floorDivide" | "remainder";
export type Operator = Arithmetic | Shift | "set" | "abs" | "sign" | "and" | "or" | "xor" | "min" | "max";
export type Relation = "==" | "!=" | "<" | "<=" | ">" | ">=";

export const OPERATIONS: Readonly<Record<Operator, (a: number, b: number) => number>> = {
  set: (a) => a,
  abs: (a) => Math.min(Math.abs(a), MAX_INT),
  sign: Math.sign,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => (b === 0 ? a : Math.trunc(a / b)),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  remainder: (a, b) => (b === 0 ? a : a % b),
  floorDivide: (a, b) => (b === 0 ? a : Math.floor(a / b)),
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
  shiftRightUnsigned: (a, b) => a >>> b,
  min: Math.min,
  max: Math.max,
};

export const COMPARISONS: Readonly<Record<Relation, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
