// Runs a task as it was written beside its optimised bytes, on the same readings, to find the wraps of the source.
// It does nothing until an instruction shows that the task has got further, and then catches up.
import { Source } from "../../compiler/bytecode/machine.js";
import { COMPARISONS, OPERATIONS } from "../../compiler/bytecode/operators.js";
import { describeOverflow, overflows } from "../../compiler/bytecode/overflow.js";
import type { Cue, Replay, ReplayStep, ReplayTask, Site, SourceValue } from "../../compiler/bytecode/replay.js";
import type { Machine } from "./brick/machine.js";
import { readSource, readVariable } from "./brick/sources.js";
import type { Task } from "./brick/task.js";

/** The optimiser removes a loop that does nothing, so one instruction may stand for very many steps. */
const MAX_STEPS = 10_000_000;

/** What the replay must come to, for the task to be where it is. */
type Goal = "cue" | "effect" | "wrap";

interface Input extends SourceValue {
  readonly value: number;
}

export interface ReplayContext {
  readonly machine: Machine;
  readonly replay: Replay;
  /** The registers, which all the tasks share. */
  readonly values: Int16Array;
  report(site: Site, describe: () => string): void;
}

export class TaskReplay {
  /** The task has done what the source does not, as after an index out of range, or a write by the debugger. */
  isLost: boolean = false;
  private position = 0;
  /** Whether the last step was reported. */
  private hasWrapped = false;
  /** What the instruction reads and does, until the replay has done the same. */
  private readonly inputs: Input[] = [];
  private meeting: { readonly op: string; readonly value: number | undefined } | undefined;
  /** The open region's handler, in the bytes and in the steps. */
  private handler: { readonly address: number | undefined; readonly position: number } | undefined;

  constructor(
    private readonly context: ReplayContext,
    private readonly code: ReplayTask,
    private readonly task: Task,
  ) {}

  beforeInstruction(cue: Cue | undefined): void {
    if (this.isLost) return;
    const { task } = this;
    if (task.address === this.handler?.address && !task.caller) this.interrupt(this.handler.position);
    if (!cue) return;
    this.take(cue);
    if (this.isBehind()) this.advance("cue");
    if (this.isBehind()) this.isLost = true;
    else if (cue.isEffect) this.advance("effect");
  }

  /** For an instruction that wraps, since a loop may have no cue. */
  seekWrap(): void {
    if (!this.isLost) this.advance("wrap");
  }

  private isBehind(): boolean {
    return this.inputs.length > 0 || this.meeting !== undefined;
  }

  private interrupt(position: number): void {
    const { machine, values } = this.context;
    for (const { register, place } of this.code.interruptible)
      values[register] = readVariable(machine, this.task, place) ?? 0;
    this.position = position;
    this.handler = undefined;
  }

  private take({ inputs, meets }: Cue): void {
    const { task } = this;
    const { machine, replay } = this.context;
    const { randomState } = machine;
    for (const input of inputs) {
      const isIndirect = input.source === Source.indirect;
      const source = isIndirect ? Source.variable : input.source;
      const argument = isIndirect ? (readVariable(machine, task, input.argument) ?? -1) : input.argument;
      if (isIndirect && !replay.volatile.includes(argument)) continue;
      const value = (readSource(machine, task, source, argument) ?? 0) + (input.offset ?? 0);
      this.inputs.push({ source, argument, value });
    }
    machine.randomState = randomState;
    if (!meets) return;
    const { op, value } = meets;
    const isComputed = value?.source === Source.variable || value?.source === Source.constant;
    this.meeting = { op, value: isComputed ? readSource(machine, task, value.source, value.argument) : undefined };
  }

  /** It stops short of the goal at a step that needs what the task has not done yet. */
  private advance(goal: Goal): void {
    const { steps } = this.code;
    let hasPassedEffect = false;
    for (let count = 0; count < MAX_STEPS; count++) {
      const { position } = this;
      const step = steps[position];
      const next = this.execute(step);
      if (next === undefined) return;
      this.position = next;
      if (goal === "cue") {
        if (!this.isBehind()) return;
      } else if (goal === "wrap") {
        if (this.hasWrapped) return;
      } else {
        // One instruction may stand for several effects, but not for those of several iterations.
        hasPassedEffect ||= step.kind === "effect";
        if (hasPassedEffect && next <= position) return;
      }
    }
    this.isLost = true;
  }

  /** Gives the position of the next step, or nothing if this one cannot be done yet. */
  private execute(step: ReplayStep): number | undefined {
    const { values, report } = this.context;
    const next = this.position + 1;
    this.hasWrapped = false;
    switch (step.kind) {
      case "compute": {
        const { op, site } = step;
        const left = values[step.left];
        const right = values[step.right];
        values[step.target] = op === "set" ? left : OPERATIONS[op](left, right);
        if (!site || !overflows(op, left, right)) return next;
        this.hasWrapped = true;
        report(site, () => describeOverflow(op, left, right));
        return next;
      }
      case "read":
        return this.read(step.target, step.input) ? next : undefined;
      case "load": {
        const cell = this.cellOf(step.cells, values[step.index]);
        if (typeof cell === "number") values[step.target] = values[cell];
        else if (!cell || !this.read(step.target, cell)) return undefined;
        return next;
      }
      case "store": {
        const cell = this.cellOf(step.cells, values[step.index]);
        if (cell === undefined) return undefined;
        values[cell] = values[step.value];
        return next;
      }
      case "report":
        this.hasWrapped = true;
        report(step.site, () => step.message);
        return next;
      case "meet":
        return this.meet(step) ? next : undefined;
      case "effect":
        return next;
      case "goto":
        return step.to;
      case "branch":
        return COMPARISONS[step.relation](values[step.left], values[step.right]) ? step.ifTrue : step.ifFalse;
      case "stop":
        return undefined;
    }
  }

  private cellOf<Cell>(cells: readonly Cell[], index: number): Cell | undefined {
    if (index < 0 || index >= cells.length) this.isLost = true;
    return cells[index];
  }

  private read(target: number, { source, argument }: SourceValue): boolean {
    const { machine, replay, values } = this.context;
    if (source === Source.variable && !replay.volatile.includes(argument)) {
      values[target] = readVariable(machine, this.task, argument) ?? 0;
      return true;
    }
    const index = this.inputs.findIndex((it) => it.source === source && it.argument === argument);
    if (index >= 0) values[target] = this.inputs.splice(index, 1)[0].value;
    return index >= 0;
  }

  private meet({ op, value, handler }: ReplayStep & { readonly kind: "meet" }): boolean {
    const { meeting, task } = this;
    if (meeting?.op !== op) return false;
    if (value !== undefined && meeting.value !== undefined && meeting.value !== this.context.values[value])
      return false;
    this.meeting = undefined;
    if (handler !== undefined)
      this.handler = { address: task.chunk?.fetch(task.address).instruction?.args.at(-1), position: handler };
    else if (op === "endMonitor" || op === "release") this.handler = undefined;
    return true;
  }
}
