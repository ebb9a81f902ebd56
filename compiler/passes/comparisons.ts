// Compares what a value was computed from: `raw / 10 > 5` is `raw >= 60`.

import { wrap16 } from "../bytecode/machine.js";
import { constantOf } from "../ir/def-use.js";
import { holds, mirrored, negated, unwrapped } from "../ir/fold.js";
import { type Assignment, type Branch, constant, type Operand, type Range, type Relation } from "../ir/ir.js";
import { bitsOf, mayOverflow, rangeOf } from "../ir/range.js";
import { type DefinitionOf, linearFormOf, withConstant } from "./algebra.js";

type Comparison = Pick<Branch, "relation" | "operands">;

export function foldComparison(branch: Branch, definitionOf: DefinitionOf): Branch {
  const [left, right] = branch.operands;
  if (left.kind === "constant" && right.kind !== "constant") {
    return foldComparison({ ...branch, relation: mirrored(branch.relation), operands: [right, left] }, definitionOf);
  }
  const definition = definitionOf(left);
  const limit = constantOf(right);
  const earlier = definition && limit !== undefined && undo(definition, branch.relation, limit);
  return earlier ? foldComparison({ ...branch, ...earlier }, definitionOf) : branch;
}

function undo(definition: Assignment, relation: Relation, limit: number): Comparison | undefined {
  const isEquality = relation === "==" || relation === "!=";
  const form = linearFormOf(definition);
  // Wrapping keeps different numbers different, but not in order.
  if (form && isEquality)
    return { relation, operands: [form.operand, constant(wrap16(form.sign * (limit - form.offset)))] };
  const isDifference = definition.op === "subtract" || (definition.op === "xor" && isEquality);
  if (!form && isDifference && limit === 0 && (isEquality || !mayOverflow(definition)))
    return { relation, operands: definition.operands };
  const curve = mayOverflow(definition) ? undefined : monotonic(definition);
  return curve && solve(curve, relation, limit);
}

interface Curve {
  readonly operand: Operand;
  at(value: number): number;
}

/** The assignment as a function of one operand, if it never both rises and falls over that operand's range. */
function monotonic(definition: Assignment): Curve | undefined {
  const { op, operands } = definition;
  const form = linearFormOf(definition);
  if (form) return { operand: form.operand, at: (x) => form.sign * x + form.offset };
  if (op === "sign") return { operand: operands[0], at: Math.sign };
  const parts = withConstant(definition);
  if (!parts) return undefined;
  const { operand, value } = parts;
  const range = rangeOf(operand);
  // A mask that clears only low bits rounds down.
  const cleared = ~value & (range.min >= 0 ? bitsOf(range) : -1);
  const roundsDown = op === "and" && cleared >= 0 && (cleared & (cleared + 1)) === 0;
  const divides = (op === "divide" || op === "floorDivide") && value !== 0;
  if (!roundsDown && !divides && !["multiply", "shiftLeft", "shiftRight", "min", "max"].includes(op)) return undefined;
  return { operand, at: (x) => unwrapped(op, [x, value]) };
}

/** The last value in the range for which `test` is as it is for the first. */
function lastAlike({ min, max }: Range, test: (value: number) => boolean): number {
  let low = min;
  let high = max;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (test(middle) === test(min)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function solve({ operand, at }: Curve, relation: Relation, limit: number): Comparison | undefined {
  const range = rangeOf(operand);
  if (relation === "==" || relation === "!=") {
    // An equality with the least or the greatest result can be stated as an ordering.
    const ends = [at(range.min), at(range.max)];
    const ordering = limit === Math.min(...ends) ? "<=" : limit === Math.max(...ends) ? ">=" : undefined;
    return ordering && solve({ operand, at }, relation === "==" ? ordering : negated(ordering), limit);
  }
  const test = (value: number): boolean => holds(relation, at(value), limit);
  return { relation: test(range.min) ? "<=" : ">", operands: [operand, constant(lastAlike(range, test))] };
}
