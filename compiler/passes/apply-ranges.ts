// Annotates each operand with its range, and folds the operations, checks and branches that the ranges decide.

import { MAX_POWER, wrap16 } from "../bytecode/machine.js";
import { constantOf, copiedBy, sameOperand } from "../ir/def-use.js";
import {
  type Assignment,
  type Branch,
  type Check,
  constant,
  goto,
  type Load,
  type Operand,
  type Range,
  type Statement,
  type Step,
  type Store,
  set,
  type TaskCode,
  type Terminator,
} from "../ir/ir.js";
import { isStable } from "../ir/purity.js";
import { ANY, bitsOf, includes, outcome, overlap, rangeOf, soleValue, unwrappedRange, within } from "../ir/range.js";
import { changeEach, mapOperands, updateBlock } from "../ir/rewrite.js";
import { type Facts, indexRangeOf, rangeIn, resultIn, stepForward, ValueRanges } from "../ir/value-ranges.js";

export function applyRanges(task: TaskCode, ranges: ValueRanges = new ValueRanges(task)): boolean {
  return changeEach(task.blocks, (block) => {
    const facts = ranges.before(block);
    if (!facts) return false;
    const statements = block.statements.flatMap((statement) => {
      const replacement = simplifyStatement(facts, statement);
      stepForward(facts, statement);
      return replacement;
    });
    const { exit } = block;
    return updateBlock(block, statements, exit.kind === "branch" ? simplifyBranch(withRanges(facts, exit)) : exit);
  });
}

function withRanges<Kind extends Step>(facts: Facts, step: Kind): Kind {
  return mapOperands(step, (operand): Operand => {
    if (operand.kind !== "variable") return operand;
    const range = rangeIn(facts, operand);
    const value = isStable(operand) ? soleValue(range) : undefined;
    if (value !== undefined) return constant(value);
    return within(rangeOf(operand), range) ? operand : { ...operand, range };
  });
}

export function simplifyStatement(facts: Facts, original: Statement): Statement[] {
  const statement = withRanges(facts, original);
  if (statement.kind === "assign") return simplifyAssignment(statement, resultIn(facts, statement));
  if (statement.operands.length === 0) return [statement];
  const [subject] = statement.operands;
  const checks = statement.checks?.filter((check) => !isMet(check, rangeOf(subject)));
  const checked = checks?.length === statement.checks?.length ? statement : { ...statement, checks };
  if (checked.kind === "probe") return checks?.length ? [checked] : [];
  if (checked.kind !== "effect") return simplifyAccess(checked, indexRangeOf(facts, checked));
  // The firmware is known to clamp a power that it finds in a variable, but not a constant.
  const power = checked.op === "setPower" ? constantOf(subject) : undefined;
  if (power === undefined || (power >= 0 && power <= MAX_POWER && !checks?.length)) return [checked];
  const operands = [constant(Math.min(Math.max(power, 0), MAX_POWER))];
  return [...probeOf(checked), { ...checked, operands, checks: undefined }];
}

function isMet(check: Check, { min, max }: Range): boolean {
  if (check.kind !== "range") return false;
  const { offset = 0 } = check;
  return within({ min: min + offset, max: max + offset }, check);
}

/** Keeps the checks of a statement's first operand, for a pass that removes the statement. */
export function probeOf({ operands, checks, origin }: Statement): Statement[] {
  return checks?.length ? [{ kind: "probe", operands: [operands[0]], checks, origin }] : [];
}

function simplifyAccess(access: Load | Store, { min, max }: Range): Statement[] {
  if (access.isIndirect) return [access];
  if (access.kind === "store") {
    return min < max ? [access] : [...probeOf(access), set(access.cells[min], access.operands[1], access.origin)];
  }
  const [first, ...others] = access.cells.slice(min, max + 1);
  if (!others.every((cell) => sameOperand(cell, first))) return [access];
  return [...probeOf(access), set(access.target, first, access.origin)];
}

function simplifyAssignment(statement: Assignment, result: Range): Statement[] {
  const { op, target, operands, origin } = statement;
  if (op === "forget" || copiedBy(statement)?.kind === "constant" || !operands.every(isStable)) return [statement];
  const value = soleValue(result);
  const same = value === undefined ? sameAs(statement) : constant(value);
  if (!same) return [statement];
  const ranges = operands.map(rangeOf);
  const failing = statement.checks?.filter(({ kind }) =>
    kind === "overflow" ? !overlap(unwrappedRange(op, ranges), ANY) : soleValue(ranges[1]) === 0,
  );
  const probe: Statement[] = failing?.length ? [{ kind: "probe", operands: [], checks: failing, origin }] : [];
  return [...probe, set(target, same, origin)];
}

/** The operand or constant that the assignment reduces to, if there is one. */
function sameAs({ op, operands }: Assignment): Operand | undefined {
  const [a, b = a] = operands;
  const left = rangeOf(a);
  const right = rangeOf(b);
  const unless = (identity: number): Operand | undefined => (constantOf(b) === identity ? a : undefined);
  const either = (identity: number): Operand | undefined => (constantOf(a) === identity ? b : unless(identity));
  const keeps = (mask: Operand, value: Range): boolean => {
    const bits = value.min >= 0 ? bitsOf(value) : -1;
    return wrap16((constantOf(mask) ?? 0) & bits) === bits;
  };
  switch (op) {
    case "abs":
      return left.min >= 0 ? a : undefined;
    case "sign":
      return within(left, { min: -1, max: 1 }) ? a : undefined;
    case "add":
      return either(0);
    case "or":
      return sameOperand(a, b) ? a : either(0);
    case "xor":
      return sameOperand(a, b) ? constant(0) : either(0);
    case "subtract":
      return sameOperand(a, b) ? constant(0) : unless(0);
    case "multiply":
      return either(1);
    case "divide":
    case "floorDivide":
      return unless(1) ?? unless(0);
    case "remainder":
      return !includes(right, 0) && Math.max(-left.min, left.max) < Math.max(right.min, -right.max) ? a : unless(0);
    case "and":
      return sameOperand(a, b) || keeps(b, left) ? a : keeps(a, right) ? b : undefined;
    case "min":
    case "max": {
      const [low, high] = left.max <= right.min ? [a, b] : right.max <= left.min ? [b, a] : [];
      return op === "min" ? low : high;
    }
    case "shiftLeft":
    case "shiftRight":
    case "shiftRightUnsigned":
      return unless(0);
    default:
      return undefined;
  }
}

function simplifyBranch(branch: Branch): Terminator {
  const { operands, relation, ifTrue, ifFalse, origin } = branch;
  if (!operands.every(isStable)) return branch;
  const [left, right] = operands.map(rangeOf);
  const holds = sameOperand(operands[0], operands[1])
    ? relation.includes("=") && relation !== "!="
    : outcome(left, relation, right);
  if (holds !== undefined) return goto(holds ? ifTrue : ifFalse, origin);
  // A count that has run out is then tested for its sign, which rcx2 can do as it counts.
  if (left.min !== -1 || soleValue(right) !== -1 || (relation !== "==" && relation !== "!=")) return branch;
  return { ...branch, relation: relation === "==" ? "<" : ">=", operands: [operands[0], constant(0)] };
}
