// What the firmware computes, for working it out ahead.
import { MAX_INT, wrap16 } from "../bytecode/machine.js";
import type { BinaryOp, Relation, UnaryOp } from "./ir.js";

const OPERATIONS: Readonly<Record<UnaryOp | BinaryOp, (a: number, b: number) => number>> = {
  set: (a) => a,
  abs: (a) => Math.min(Math.abs(a), MAX_INT),
  sign: Math.sign,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => (b === 0 ? a : Math.trunc(a / b)),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
};

export function fold(op: UnaryOp | BinaryOp, [a, b]: readonly number[]): number {
  return wrap16(OPERATIONS[op](a, b));
}

const COMPARISONS: Readonly<Record<Relation, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function holds(relation: Relation, a: number, b: number): boolean {
  return COMPARISONS[relation](a, b);
}
