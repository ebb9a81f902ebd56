// Algebraic simplification: combines two steps with constants into one.
import { constantOf } from "../ir/def-use.js";
import { type Assignment, type Check, constant, type Operand, type Probe, temporary, use } from "../ir/ir.js";
import { ANY, includes, mayOverflow } from "../ir/range.js";
import type { Definitions } from "./available-expressions.js";

const COMMUTATIVE: ReadonlySet<string> = new Set(["add", "multiply", "and", "or", "xor", "min", "max"]);

export const isPowerOfTwo = (value: number): boolean => value > 0 && (value & (value - 1)) === 0;
export const isCommutative = ({ op }: Assignment): boolean => COMMUTATIVE.has(op);

/** The operands of `x op constant`, in whichever order the operation allows. */
export function withConstant(assignment: Assignment): Readonly<{ operand: Operand; value: number }> | undefined {
  if (assignment.operands.length < 2) return undefined;
  const [a, b] = assignment.operands;
  if (b.kind === "constant") return { operand: a, value: b.value };
  return a.kind === "constant" && isCommutative(assignment) ? { operand: b, value: a.value } : undefined;
}

/** `sign * operand + offset`. */
export interface LinearForm {
  readonly sign: number;
  readonly operand: Operand;
  readonly offset: number;
}

export function linearFormOf(assignment: Assignment): LinearForm | undefined {
  const { op, operands } = assignment;
  const minuend = op === "subtract" ? constantOf(operands[0]) : undefined;
  if (minuend !== undefined) return { sign: -1, operand: operands[1], offset: minuend };
  const parts = withConstant(assignment);
  if (!parts) return undefined;
  const { operand, value } = parts;
  if (op === "add" || op === "subtract") return { sign: 1, operand, offset: op === "add" ? value : 0 - value };
  return op === "multiply" && value === -1 ? { sign: -1, operand, offset: 0 } : undefined;
}

type Computation = Pick<Assignment, "op" | "operands">;

/** Undefined if the offset does not fit 16 bits. */
export function computationOf({ sign, operand, offset }: LinearForm): Computation | undefined {
  if (!includes(ANY, offset)) return undefined;
  if (offset === 0)
    return sign > 0 ? { op: "set", operands: [operand] } : { op: "multiply", operands: [operand, constant(-1)] };
  return sign > 0
    ? { op: "add", operands: [operand, constant(offset)] }
    : { op: "subtract", operands: [constant(offset), operand] };
}

export type DefinitionOf = (operand: Operand) => Assignment | undefined;

export function combine(outer: Assignment, definitionOf: DefinitionOf): Assignment | undefined {
  for (const operand of outer.operands) {
    const inner = definitionOf(operand);
    const joined = inner && (joinLinear(outer, inner, operand) ?? joinAlike(outer, inner, operand));
    if (joined) return { ...outer, ...joined, checks: joined.op === "set" ? undefined : joinChecks(outer, inner) };
  }
  return undefined;
}

/** The joined step overflows only if one of the two did. If either is meant to wrap, it gets no check. */
function joinChecks(outer: Assignment, inner: Assignment): readonly Check[] | undefined {
  const risky = [outer, inner]
    .filter(mayOverflow)
    .map(({ checks = [] }) => checks.filter(({ kind }) => kind === "overflow"));
  return risky.some((checks) => checks.length === 0) ? undefined : risky.flat();
}

function joinLinear(outer: Assignment, inner: Assignment, link: Operand): Computation | undefined {
  const first = linearFormOf(inner);
  const second = linearFormOf(outer);
  if (!first) return undefined;
  if (second) {
    const offset = second.sign * first.offset + second.offset;
    return computationOf({ sign: first.sign * second.sign, operand: first.operand, offset });
  }
  const [left, right] = outer.operands;
  if (first.sign > 0 || first.offset !== 0) return undefined;
  if (outer.op === "add") return { op: "subtract", operands: [link === left ? right : left, first.operand] };
  return outer.op === "subtract" && link === right ? { op: "add", operands: [left, first.operand] } : undefined;
}

function joinAlike(outer: Assignment, inner: Assignment, link: Operand): Computation | undefined {
  const first = withConstant(inner);
  const second = withConstant(outer);
  if (!first || second?.operand !== link) return undefined;
  const a = first.value;
  const b = second.value;
  const apply = (op: Assignment["op"], value: number): Computation | undefined =>
    includes(ANY, value) ? { op, operands: [first.operand, constant(value + 0)] } : undefined;
  switch (`${inner.op} ${outer.op}`) {
    case "multiply multiply":
      return apply("multiply", a * b);
    case "divide divide":
      return a > 0 && b > 0 ? apply("divide", a * b) : undefined;
    case "multiply divide":
      if (b <= 0 || a <= 0 || mayOverflow(inner)) return undefined;
      return a % b === 0 ? apply("multiply", a / b) : b % a === 0 ? apply("divide", b / a) : undefined;
    case "and and":
      return apply("and", a & b);
    case "or or":
      return apply("or", a | b);
    default:
      return undefined;
  }
}

/** `(n * 100 + 500) / 10` is `n * 10 + 50`, as in a time that is given in milliseconds. */
export function distributeDivision(division: Assignment, definitionOf: DefinitionOf): Assignment[] | undefined {
  const divisor = division.op === "divide" ? constantOf(division.operands[1]) : undefined;
  const sum = divisor !== undefined && divisor > 0 ? definitionOf(division.operands[0]) : undefined;
  const form = sum && !mayOverflow(sum) ? linearFormOf(sum) : undefined;
  const product = form && definitionOf(form.operand);
  const parts = product?.op === "multiply" && !mayOverflow(product) ? withConstant(product) : undefined;
  if (!divisor || !form || !parts || parts.value % divisor !== 0 || form.offset % divisor !== 0) return undefined;
  const scaled = temporary(division.target.origin);
  const rest = computationOf({ sign: form.sign, operand: use(scaled), offset: form.offset / divisor });
  const common = { ...division, checks: undefined };
  if (!rest) return undefined;
  const operands = [parts.operand, constant(parts.value / divisor)];
  const scaling: Assignment = { ...common, op: "multiply", target: scaled, operands };
  return [scaling, { ...common, ...rest }];
}

/** Checks `i` in place of `i - 1`, so that nothing is computed only to be checked. */
export function foldProbeOffset(probe: Probe, definitions: Definitions): Probe {
  const definition = probe.operands.length > 0 ? definitions.of(probe.operands[0]) : undefined;
  const form = definition && linearFormOf(definition);
  if (form?.sign !== 1) return probe;
  const checks = probe.checks?.map((check) =>
    check.kind === "range" ? { ...check, offset: (check.offset ?? 0) + form.offset } : check,
  );
  return { ...probe, operands: [form.operand], checks };
}

/** A remainder by a power of two is zero exactly when this mask is, whatever the sign. */
export function asDivisibilityMask(assignment: Assignment): Assignment | undefined {
  const size = assignment.op === "remainder" ? Math.abs(constantOf(assignment.operands[1]) ?? 0) : 0;
  if (!isPowerOfTwo(size)) return undefined;
  return { ...assignment, op: "and", operands: [assignment.operands[0], constant(size - 1)], checks: undefined };
}
