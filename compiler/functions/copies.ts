// The inlined copies of a function, as lowering left them. Copies of one shape differ only in what a call can pass.

import { addTo } from "../../common/add-to.js";
import { memoised } from "../../common/memoise.js";
import type { Target } from "../bytecode/machine.js";
import { readsAndWritesOf, writesOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import {
  type Block,
  constant,
  goto,
  type Operand,
  type Step,
  successors,
  type TaskCode,
  type Variable,
} from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { callsAround, type InlinedCall } from "../ir/origin.js";
import { closesRegion, handlersOf } from "../ir/regions.js";
import { isNeeded } from "../passes/dead-code.js";

/** The effects that read a variable as they would a constant. */
const TAKING_VARIABLES: ReadonlySet<string> = new Set(["wait", "setPower", "sendMessage", "playVariableTone"]);
/** The others take many more instructions with a variable than with a constant. */
const PLAIN_OPS: ReadonlySet<string> = new Set(["set", "add", "subtract", "multiply", "divide", "min", "max"]);

/** Stands for the code after the call, among a node's successors. */
export const RETURN = -1;

/** A step, and the indexes of the nodes that follow it. Jumps are left out. */
export interface CopyNode {
  readonly step: Step;
  readonly next: readonly number[];
}

export interface Copy {
  readonly call: InlinedCall;
  readonly task: TaskCode;
  readonly entry: Block;
  readonly exit: Block;
  readonly blocks: ReadonlySet<Block>;
  readonly nodes: readonly CopyNode[];
  /** The private variables that it writes, which correspond by their order. */
  readonly written: readonly Variable[];
  readonly liveBefore: ReadonlySet<Variable>;
  readonly liveAfter: ReadonlySet<Variable>;
  readonly shape: string;
}

/** A timer is one for all the copies, as is a variable that other tasks see. */
export const isCommon = ({ volatile, storage }: Variable): boolean => volatile === true || storage === "timer";

/** Ends a block wherever a call begins or ends, so that a copy is a set of whole blocks. */
export function splitAtCalls(task: TaskCode): void {
  task.blocks = blocksInOrder(task).flatMap((block) => {
    const { statements, exit } = block;
    const steps = [...statements, exit];
    const starts = [...steps.keys()].filter((at) => at === 0 || steps[at].origin?.call !== steps[at - 1].origin?.call);
    const parts = starts.map((start): Block => (start === 0 ? block : { statements: [], exit }));
    for (const [index, part] of parts.entries()) {
      part.statements = statements.slice(starts[index], starts.at(index + 1));
      if (index + 1 < parts.length) part.exit = goto(parts[index + 1], steps[starts[index]].origin);
    }
    return parts;
  });
}

/** The copies of these calls that a sub could stand for. The task has been split at its calls. */
export function copiesIn(
  task: TaskCode,
  isWanted: (call: InlinedCall) => boolean,
  target: Target,
  numberOf: (variable: Variable) => number,
): Copy[] {
  const blocksByCall = new Map<InlinedCall, Block[]>();
  for (const block of blocksInOrder(task)) {
    const { origin } = block.statements.at(0) ?? block.exit;
    for (const call of callsAround(origin).filter(isWanted)) addTo(blocksByCall, call, block);
  }
  const liveness = memoised(() => new Liveness(task, isNeeded));
  const handlers = handlersOf(task);
  const held = handlersOf(task, "acquire");
  return [...blocksByCall].flatMap(([call, own]): Copy[] => {
    const [entry] = own;
    const blocks = new Set(own);
    const exits = new Set(own.flatMap(({ exit }) => successors(exit)).filter((next) => !blocks.has(next)));
    // What a call and its return do to a monitor was measured, but not what they do to a resource that is held.
    const nodes = exits.size === 1 && !held.has(entry) ? nodesFrom(entry, blocks, target) : [];
    if (nodes.length === 0 || !nodes.every(({ step }) => maySitInSub(step))) return [];
    const written = [...new Set(nodes.flatMap(({ step }) => writesOf(step)))].filter((it) => !isCommon(it));
    // A call that is abandoned would not hand back what it has written so far.
    const isAwaited = (handler: Block): boolean => written.some((it) => liveness().before(handler).has(it));
    if (handlers.get(entry)?.some(isAwaited)) return [];
    const [exit] = exits;
    const live = { liveBefore: liveness().before(entry), liveAfter: liveness().before(exit) };
    return [{ call, task, entry, exit, blocks, nodes, written, ...live, shape: shapeOf(nodes, written, numberOf) }];
  });
}

/** None if it has an endless loop with nothing in it. */
function nodesFrom(entry: Block, blocks: ReadonlySet<Block>, target: Target): CopyNode[] {
  const starts = new Map<Block, number>();
  let count = 0;
  let isEndless = false;
  const startOf = (first: Block): number => {
    const passed = new Set<Block>();
    let block = first;
    while (blocks.has(block) && block.statements.length === 0 && block.exit.kind === "goto" && !passed.has(block)) {
      passed.add(block);
      block = block.exit.target;
    }
    isEndless ||= passed.has(block);
    if (!blocks.has(block) || isEndless) return RETURN;
    if (!starts.has(block)) {
      starts.set(block, count);
      count += block.statements.length + Number(block.exit.kind !== "goto");
    }
    return starts.get(block) ?? RETURN;
  };
  startOf(entry);
  const nodes: CopyNode[] = [];
  for (const { statements, exit } of starts.keys()) {
    const steps = exit.kind === "goto" ? statements : [...statements, exit];
    for (const [index, step] of steps.entries()) {
      const next = index + 1 < steps.length ? [nodes.length + 1] : successors(exit).map(startOf);
      nodes.push({ step: withToneAsValue(step, target), next });
    }
  }
  return isEndless ? [] : nodes;
}

function withToneAsValue(step: Step, target: Target): Step {
  if (step.kind !== "effect" || step.op !== "playTone" || target !== "rcx2") return step;
  const [hz, ...literals] = step.literals;
  return { ...step, op: "playVariableTone", literals, operands: [constant(hz)] };
}

/** Regions and stops belong to the task, and the cells of a table have no places yet. */
function maySitInSub(step: Step): boolean {
  if (!["assign", "effect", "probe", "branch"].includes(step.kind) || closesRegion(step)) return false;
  return !step.origin?.printed && readsAndWritesOf(step).every((it) => isCommon(it) || it.fixed === undefined);
}

function takesVariables(step: Step): boolean {
  if (step.kind === "assign") return PLAIN_OPS.has(step.op);
  return step.kind === "branch" || (step.kind === "effect" && TAKING_VARIABLES.has(step.op));
}

function shapeOf(
  nodes: readonly CopyNode[],
  written: readonly Variable[],
  numberOf: (variable: Variable) => number,
): string {
  const order = new Map(written.map((variable, index) => [variable, index]));
  const nameOf = (variable: Variable): string =>
    isCommon(variable) ? `@${numberOf(variable)}` : `${order.get(variable) ?? "passed"}${variable.global ? "g" : ""}`;
  const lines = nodes.map(({ step, next }) => {
    const textOf = (operand: Operand): string => {
      if (operand.kind === "reading") return `${operand.source}:${operand.argument}`;
      if (operand.kind === "variable") return nameOf(operand.variable) + (operand.source ?? "");
      return takesVariables(step) ? "passed" : `=${operand.value}`;
    };
    const action = "op" in step ? step.op : step.kind === "branch" ? step.relation : step.kind;
    const subject = step.kind === "effect" ? step.literals : writesOf(step).map(nameOf);
    const rules = JSON.stringify(step.checks?.map(({ origin: _, ...rule }) => rule) ?? []);
    return `${action} ${subject} ${step.operands.map(textOf)} ${rules} ${next}`;
  });
  return lines.join("\n");
}
