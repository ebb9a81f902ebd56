// Constant folding, with the firmware's arithmetic.
import { wrap16 } from "../bytecode/machine.js";
import { COMPARISONS, OPERATIONS } from "../bytecode/operators.js";
import type { BinaryOp, Relation, Rule, UnaryOp } from "./ir.js";

/** JavaScript's result. Dividing by zero leaves the dividend, as on the brick. */
export function unwrapped(op: UnaryOp | BinaryOp, [a, b]: readonly number[]): number {
  return op === "forget" ? 0 : OPERATIONS[op](a, b);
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

type RelationTraits = Readonly<Record<"negated" | "mirrored", Relation>>;

const RELATIONS: Readonly<Record<Relation, RelationTraits>> = {
  "==": { negated: "!=", mirrored: "==" },
  "!=": { negated: "==", mirrored: "!=" },
  "<": { negated: ">=", mirrored: ">" },
  "<=": { negated: ">", mirrored: ">=" },
  ">": { negated: "<=", mirrored: "<" },
  ">=": { negated: "<", mirrored: "<=" },
};

export const holds = (relation: Relation, a: number, b: number): boolean => COMPARISONS[relation](a, b);
export const negated = (relation: Relation): Relation => RELATIONS[relation].negated;
/** The relation with its operands swapped. */
export const mirrored = (relation: Relation): Relation => RELATIONS[relation].mirrored;
