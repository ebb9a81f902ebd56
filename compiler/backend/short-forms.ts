// Turns lines into assembly, each as the shortest instruction that does its work.
import type { AssemblyLine } from "../bytecode/assemble.js";
import { sizeOf } from "../bytecode/encoding.js";
import { COUNTER_COUNT, Source, TestRelation } from "../bytecode/machine.js";
import type { Instruction } from "../bytecode/opcodes.js";
import { EventInput } from "../bytecode/settings.js";
import { ASSIGN_BYTES } from "../ir/cost-model.js";
import type { Plan } from "../plan.js";
import type { Code, Line } from "./code.js";

export interface Assembly {
  readonly line: AssemblyLine;
  /** What it came from, and the probes that lead up to it. Absent for a label. */
  readonly from?: Line;
  readonly probes?: readonly Line[];
}

const hasShortForms = ({ target, optimises }: Plan): boolean => target === "rcx2" && optimises;

/** By how much it changes its variable, if that is a constant. */
function stepOf({ op, values: [value] }: Code): number | undefined {
  if ((op !== "add" && op !== "subtract") || value.source !== Source.constant) return undefined;
  return op === "add" ? value.argument : -value.argument;
}

/** Whether the first takes one from a variable, and the second jumps if that is then negative. */
export function countsDown(first: Code, { op, literals, values }: Code, plan: Plan): boolean {
  if (!hasShortForms(plan) || stepOf(first) !== -1 || op !== "test" || literals[0] !== TestRelation[">="]) return false;
  const [limit, tested] = values;
  const isMinusOne = limit.source === Source.constant && limit.argument === -1;
  return isMinusOne && tested.source === Source.variable && tested.argument === first.target;
}

export function withSaving(code: Code, plan: Plan): Code {
  const short = hasShortForms(plan) && (counterForm(code)?.op ?? (stepOf(code) === -1 && "decrementJump"));
  return short ? { ...code, saving: ASSIGN_BYTES - sizeOf(short) } : code;
}

/** A line's label is its index. */
export function assemblyOf(lines: readonly Line[], plan: Plan): Assembly[] {
  const targets = new Set([lines.length, ...lines.map(({ to }) => to)]);
  const assembly: Assembly[] = [];
  let probes: Line[] = [];
  /** The last instruction, if nothing else leads to here. */
  let latest: Line | undefined;
  for (let index = 0; index < lines.length; index++) {
    const from = lines[index];
    const following = lines.at(index + 1);
    assembly.push({ line: { kind: "label", label: index } });
    if (targets.has(index)) latest = undefined;
    if (from.op === "probe") {
      const isSpare = isSpareStop(from, latest, following);
      if (!isSpare) probes.push(from);
      // Another path must not run into the probes of this one.
      const endsPath = probes.length > 0 && targets.has(index + 1);
      if (!endsPath && (isSpare || !needsInstruction(from, following))) continue;
    }
    const fuses =
      following && !targets.has(index + 1) && (following.to ?? 0) > index + 1 && countsDown(from, following, plan);
    assembly.push({ line: fuses ? decrement(from, following.to ?? 0) : formOf(from, index, plan), from, probes });
    probes = [];
    latest = from;
    if (fuses) index++;
  }
  return [...assembly, { line: { kind: "label", label: lines.length } }];
}

function areOnOneLine({ origin }: Line, other: Line | undefined): boolean {
  return origin?.line === other?.origin?.line && origin?.file === other?.origin?.file;
}

/** A debugger can hold only at an instruction, so a stop needs one unless its line's own comes next. */
function needsInstruction(line: Line, next: Line | undefined): boolean {
  return line.origin?.isStop === true && (next?.op === "probe" || !areOnOneLine(line, next));
}

/** A statement with no work is not worth an instruction if its neighbour gives the line one. */
function isSpareStop(line: Line, previous: Line | undefined, next: Line | undefined): boolean {
  if (line.op !== "probe" || !needsInstruction(line, next)) return false;
  return areOnOneLine(line, previous) || (next?.origin?.isStop === true && areOnOneLine(line, next));
}

function decrement({ target = 0 }: Line, label: number): AssemblyLine {
  return { kind: "branch", op: "decrementJump", args: [target], label };
}

function formOf(line: Line, index: number, plan: Plan): AssemblyLine {
  const { op, literals, values, to: label = index + 1 } = line;
  switch (op) {
    // A probe that cannot attach to the next instruction becomes a jump to it, which does nothing.
    case "probe":
    case "jump":
      return { kind: "branch", op: "jump", args: [], label };
    case "test": {
      const [first, second] = values;
      const args = [literals[0] | first.source, second.source, first.argument, second.argument];
      return { kind: "branch", op, args, label };
    }
    case "monitor":
    case "acquire":
    case "countDown":
      return { kind: "branch", op, args: literals, label };
    default: {
      const instruction = (hasShortForms(plan) && counterForm(line)) || plainForm({ ...line, op });
      const isLongDecrement = hasShortForms(plan) && stepOf(line) === -1 && instruction.op === op;
      return isLongDecrement ? decrement(line, label) : { kind: "instruction", instruction };
    }
  }
}

/** Only for arithmetic that cannot overflow, because what a counter does at its limits was not measured. */
function counterForm(line: Code): Instruction | undefined {
  const { op, target = COUNTER_COUNT, values, safety } = line;
  if (target >= COUNTER_COUNT) return undefined;
  if (op === "set" && values[0].source === Source.constant && values[0].argument === 0)
    return { op: "clearCounter", args: [target] };
  const step = safety === "safe" ? stepOf(line) : undefined;
  return step === 1 || step === -1
    ? { op: step > 0 ? "incrementCounter" : "decrementCounter", args: [target] }
    : undefined;
}

function plainForm({ op, literals, target, values }: Line & Pick<Instruction, "op">): Instruction {
  const [value] = values;
  if (op === "setEvent" && value) return { op, args: [literals[0], EventInput.timers + value.argument, literals[1]] };
  if (op === "playVariableTone") {
    return { op: value.source === Source.constant ? "playTone" : op, args: [value.argument & 0xffff, ...literals] };
  }
  const operands = values.flatMap(({ source, argument }) => [source, argument]);
  return { op, args: [...(target === undefined ? literals : [target]), ...operands] };
}
