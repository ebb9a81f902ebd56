// If-conversion. A selection is a branch that only chooses one variable's value, such as a clamp.

import { constantOf, copiedBy, readsOf, sameOperand, stepsByVariable, stepsOf } from "../ir/def-use.js";
import { fold, holds } from "../ir/fold.js";
import { predecessorsIn } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  constant,
  goto,
  type Operand,
  set,
  type TaskCode,
  temporary,
  use,
  type Variable,
} from "../ir/ir.js";
import { isPure, isStable } from "../ir/purity.js";
import { ANY, includes, rangeOf } from "../ir/range.js";
import { computationOf, withConstant } from "./algebra.js";

interface Selection {
  readonly block: Block;
  readonly branch: Branch;
  /** They have one target. An empty arm assigns it to itself. */
  readonly ifTrue: Assignment;
  readonly ifFalse: Assignment;
  readonly join: Block;
}

/** Yields lazily from last to first, so that an inner selection is converted before the outer one is examined. */
function* selectionsIn(task: TaskCode): Generator<Selection> {
  const predecessors = predecessorsIn(task);
  const armAt = (block: Block): { readonly assignment?: Assignment; readonly next: Block } => {
    const { statements, exit } = block;
    const only = statements.length === 1 && predecessors.get(block)?.length === 1 ? statements[0] : undefined;
    return only?.kind === "assign" && isPure(only) && exit.kind === "goto"
      ? { assignment: only, next: exit.target }
      : { next: block };
  };
  for (const block of task.blocks.toReversed()) {
    const { exit } = block;
    if (exit.kind !== "branch" || !exit.operands.every(isStable)) continue;
    const yes = armAt(exit.ifTrue);
    const no = armAt(exit.ifFalse);
    const target = (yes.assignment ?? no.assignment)?.target;
    if (!target || yes.next !== no.next) continue;
    const [ifTrue, ifFalse] = [yes, no].map(({ assignment }) => assignment ?? set(target, use(target)));
    if (ifTrue.target === ifFalse.target) yield { block, branch: exit, ifTrue, ifFalse, join: yes.next };
  }
}

export const convertSelections = (task: TaskCode): boolean => toArithmetic(task, true);
/** Before jump threading has run, a value that is tested later keeps its branch, which threading may remove. */
export const convertUntestedSelections = (task: TaskCode): boolean => toArithmetic(task, false);

function toArithmetic(task: TaskCode, isThreaded: boolean): boolean {
  let found = false;
  for (const { block, branch, ifTrue, ifFalse, join } of selectionsIn(task)) {
    if (branch.operands[1].kind !== "constant") continue;
    const line = asLinear(branch, ifTrue, ifFalse);
    const takesLine = line && ((isThreaded && line.length === 1) || !isTested(ifTrue.target, task));
    const statements = takesLine
      ? line
      : (asClamp(branch, true, ifTrue, ifFalse) ?? asClamp(branch, false, ifFalse, ifTrue));
    if (!statements) continue;
    block.statements.push(...statements.map((statement) => ({ ...statement, origin: branch.origin })));
    block.exit = goto(join, branch.origin);
    found = true;
  }
  return found;
}

/** `x = c ? 1 : y` as `x = 1; if (!c) x = y` takes as long on average, and has no jump. */
export function speculateSelections(task: TaskCode): boolean {
  let changed = false;
  for (const { block, branch, ifTrue, ifFalse, join } of selectionsIn(task)) {
    const isRead = [branch, ifTrue, ifFalse].some((step) => readsOf(step).includes(ifTrue.target));
    if (isRead || ifTrue.target.fixed !== undefined || constantSetBy(ifTrue) === undefined || ifFalse.op !== "set")
      continue;
    block.statements.push(ifTrue);
    block.exit = { ...branch, ifTrue: join };
    changed = true;
  }
  return changed;
}

function isTested(variable: Variable, task: TaskCode): boolean {
  const readers = stepsByVariable(stepsOf(task), readsOf);
  const holders = new Set([variable]);
  for (const holder of holders) {
    for (const step of readers.get(holder) ?? []) {
      if (step.kind === "branch") return true;
      if (step.kind === "assign" && step.op === "set") holders.add(step.target);
    }
  }
  return false;
}

const constantSetBy = (assignment: Assignment): number | undefined => constantOf(copiedBy(assignment));

/** `flag ? 1 : -1` and `!flag`: the tested value is one of two neighbours, so the result is linear in it. */
function asLinear(branch: Branch, ifTrue: Assignment, ifFalse: Assignment): Assignment[] | undefined {
  const [subject, limit] = branch.operands;
  const { min, max } = rangeOf(subject);
  const [low, high] = [min, max].map((value) =>
    constantSetBy(holds(branch.relation, value, rangeOf(limit).min) ? ifTrue : ifFalse),
  );
  if (max !== min + 1 || low === undefined || high === undefined || !includes(ANY, high - low)) return undefined;
  const { target } = ifTrue;
  const slope = high - low;
  const scaled = Math.abs(slope) === 1 ? undefined : temporary(target.origin);
  const offset = low - slope * min;
  const rest = computationOf({ sign: scaled ? 1 : slope, operand: scaled ? use(scaled) : subject, offset });
  const scaling: Assignment[] = scaled
    ? [{ kind: "assign", op: "multiply", target: scaled, operands: [subject, constant(slope)] }]
    : [];
  return rest && [...scaling, { kind: "assign", target, ...rest }];
}

/** A clamp gives a constant beyond some limit, and that constant is what the other arm gives at the limit. */
function asClamp(branch: Branch, outcome: boolean, beyond: Assignment, inside: Assignment): Assignment[] | undefined {
  const { relation, operands } = branch;
  const subject = operands[0];
  const limit = rangeOf(operands[1]).min;
  const further = inside.op === "min" || inside.op === "max" ? withConstant(inside) : undefined;
  const input = copiedBy(inside) ?? further?.operand;
  if (!input || !sameOperand(input, subject) || relation === "==" || relation === "!=") return undefined;
  const lastBelow = relation === "<" || relation === ">=" ? limit - 1 : limit;
  const edge = [lastBelow, lastBelow + 1].find(
    (value) => includes(ANY, value) && fold(inside.op, [value, further?.value ?? 0]) === constantSetBy(beyond),
  );
  if (edge === undefined) return undefined;
  const op = (relation[0] === "<") === outcome ? "max" : "min";
  const bounded = [subject, constant(edge)];
  const clamp = (target: Variable): Assignment => ({ kind: "assign", op, target, operands: bounded });
  if (!further) return [clamp(inside.target)];
  const clamped = temporary(inside.target.origin);
  const rest: Operand[] = [use(clamped), constant(further.value)];
  return [clamp(clamped), { ...inside, operands: rest }];
}
