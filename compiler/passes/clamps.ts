// Limits on values. Written with ifs, they are turned into `min` and `max`; on a power, the firmware applies them itself.
import { MAX_INT, MAX_POWER, MIN_INT, type Target } from "../bytecode/machine.js";
import { fold, holds } from "../ir/fold.js";
import { predecessorsIn } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  constant,
  constantOf,
  type Effect,
  goto,
  isPure,
  isStable,
  type Operand,
  type Range,
  sameOperand,
  set,
  type TaskCode,
  temporary,
  use,
} from "../ir/ir.js";
import { ANY, includes, rangeOf, within } from "../ir/range.js";
import { computationOf, withConstant } from "./algebra.js";
import type { Definitions } from "./definitions.js";

/** What a variable may hold for the firmware to clamp it as a power. Firmware 0309 looks only at the low byte. */
const CLAMPED: Readonly<Record<Target, Range>> = { rcx1: { min: -128, max: 127 }, rcx2: ANY };

export function withoutPowerClamp(effect: Effect, definitions: Definitions, target: Target): Effect {
  const definition = effect.op === "setPower" ? definitions.of(effect.operands[0]) : undefined;
  const parts = definition && withConstant(definition);
  if (!parts || !within(rangeOf(parts.operand), CLAMPED[target])) return effect;
  const [isCeiling, isFloor] = [
    definition.op === "min" && parts.value === MAX_POWER,
    definition.op === "max" && parts.value === 0,
  ];
  if (!isCeiling && !isFloor) return effect;
  const checks = effect.checks?.map((check) => ({ ...check, ...(isCeiling ? { max: MAX_INT } : { min: MIN_INT }) }));
  return withoutPowerClamp({ ...effect, operands: [parts.operand], checks }, definitions, target);
}

/** One way of a branch: at most one assignment, and where it goes on. */
interface Arm {
  readonly assignment?: Assignment;
  readonly next: Block;
}

/** Replaces branches that only choose one variable's value with arithmetic, and says whether it found any. */
export function recogniseClamps(task: TaskCode): boolean {
  let found = false;
  const predecessors = predecessorsIn(task);
  const armAt = (block: Block): Arm => {
    const { statements, exit } = block;
    const only = statements.length === 1 && predecessors.get(block)?.length === 1 ? statements[0] : undefined;
    return only?.kind === "assign" && isPure(only) && exit.kind === "goto"
      ? { assignment: only, next: exit.target }
      : { next: block };
  };
  for (const block of task.blocks.toReversed()) {
    const { exit } = block;
    if (exit.kind !== "branch" || !isStable(exit.operands[0]) || exit.operands[1].kind !== "constant") continue;
    const [yes, no] = [armAt(exit.ifTrue), armAt(exit.ifFalse)];
    const target = (yes.assignment ?? no.assignment)?.target;
    if (!target || yes.next !== no.next) continue;
    const [ifTrue, ifFalse] = [yes, no].map(({ assignment }) => assignment ?? set(target, use(target)));
    if (ifTrue.target !== ifFalse.target) continue;
    const statements =
      asOffset(exit, ifTrue, ifFalse) ?? asClamp(exit, true, ifTrue, ifFalse) ?? asClamp(exit, false, ifFalse, ifTrue);
    if (!statements) continue;
    block.statements.push(...statements.map((statement) => ({ ...statement, origin: exit.origin })));
    block.exit = goto(yes.next, exit.origin);
    found = true;
  }
  return found;
}

const constantSetBy = ({ op, operands }: Assignment): number | undefined =>
  op === "set" ? constantOf(operands[0]) : undefined;

/** `flag ? 1 : 0` and `!flag`: the tested value has two neighbouring values, and so has the result. */
function asOffset(
  { operands: [subject, limit], relation }: Branch,
  ifTrue: Assignment,
  ifFalse: Assignment,
): Assignment[] | undefined {
  const { min, max } = rangeOf(subject);
  const [low, high] = [min, max].map((value) =>
    constantSetBy(holds(relation, value, rangeOf(limit).min) ? ifTrue : ifFalse),
  );
  if (max !== min + 1 || low === undefined || high === undefined || Math.abs(high - low) !== 1) return undefined;
  const computation = computationOf({ sign: high - low, operand: subject, offset: low - (high - low) * min });
  return computation && [{ kind: "assign", target: ifTrue.target, ...computation }];
}

/** Beyond some edge the result is a constant: the one that the other way gives at that edge. */
function asClamp(branch: Branch, outcome: boolean, beyond: Assignment, inside: Assignment): Assignment[] | undefined {
  const { relation, operands } = branch;
  const [subject, limit] = [operands[0], rangeOf(operands[1]).min];
  const further = inside.op === "min" || inside.op === "max" ? withConstant(inside) : undefined;
  const input = inside.op === "set" ? inside.operands[0] : further?.operand;
  if (!input || !sameOperand(input, subject) || relation === "==" || relation === "!=") return undefined;
  const lastBelow = relation === "<" || relation === ">=" ? limit - 1 : limit;
  const edge = [lastBelow, lastBelow + 1].find(
    (value) => includes(ANY, value) && fold(inside.op, [value, further?.value ?? 0]) === constantSetBy(beyond),
  );
  if (edge === undefined) return undefined;
  const op = (relation[0] === "<") === outcome ? "max" : "min";
  const clamp = (target: Assignment["target"]): Assignment => ({
    kind: "assign",
    op,
    target,
    operands: [subject, constant(edge)],
  });
  if (!further) return [clamp(inside.target)];
  const clamped = temporary(inside.target.origin);
  const rest: Operand[] = [use(clamped), constant(further.value)];
  return [clamp(clamped), { ...inside, operands: rest }];
}
