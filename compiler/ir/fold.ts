// Constant folding, with the firmware's arithmetic.
import { MAX_INT, wrap16 } from "../bytecode/machine.js";
import type { BinaryOp, Relation, Rule, UnaryOp } from "./ir.js";

const OPERATIONS: Readonly<Record<UnaryOp | BinaryOp, (a: number, b: number) => number>> = {
  forget: () => 0,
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

/** JavaScript's result. Dividing by zero leaves the dividend, as on the brick. */
export function unwrapped(op: UnaryOp | BinaryOp, [a, b]: readonly number[]): number {
  return OPERATIONS[op](a, b);
}

export function fold(op: UnaryOp | BinaryOp, values: readonly number[]): number {
  return wrap16(unwrapped(op, values));
}

/** What can go wrong in an operation that the user wrote. */
export function rulesOf(op: UnaryOp | BinaryOp): Rule[] {
  if (op === "divide" || op === "floorDivide") return [{ kind: "zeroDivisor" }, { kind: "overflow" }];
  if (op === "remainder") return [{ kind: "zeroDivisor" }];
  return op === "add" || op === "subtract" || op === "multiply" || op === "shiftLeft" ? [{ kind: "overflow" }] : [];
}

type RelationTraits = { holds(a: number, b: number): boolean } & Readonly<Record<"negated" | "mirrored", Relation>>;

const RELATIONS: Readonly<Record<Relation, RelationTraits>> = {
  "==": { holds: (a, b) => a === b, negated: "!=", mirrored: "==" },
  "!=": { holds: (a, b) => a !== b, negated: "==", mirrored: "!=" },
  "<": { holds: (a, b) => a < b, negated: ">=", mirrored: ">" },
  "<=": { holds: (a, b) => a <= b, negated: ">", mirrored: ">=" },
  ">": { holds: (a, b) => a > b, negated: "<=", mirrored: "<" },
  ">=": { holds: (a, b) => a >= b, negated: "<", mirrored: "<=" },
};

export const holds = (relation: Relation, a: number, b: number): boolean => RELATIONS[relation].holds(a, b);
export const negated = (relation: Relation): Relation => RELATIONS[relation].negated;
/** The relation with its operands swapped. */
export const mirrored = (relation: Relation): Relation => RELATIONS[relation].mirrored;
