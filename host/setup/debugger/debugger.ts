// Breakpoints and steps on a virtual brick. It holds the brick in mid-round, so the program's timing stays as it is.

import { UserError } from "../../../common/user-error.js";
import { isLauncher, LAUNCHER, mainTaskNumber } from "../../../compiler/bytecode/launcher.js";
import type { ListedProgram } from "../../programs/listed-program.js";
import type { Machine } from "../../sim/brick/machine.js";
import type { Task } from "../../sim/brick/task.js";
import { LineEntries } from "./line-entries.js";

export interface TaskState {
  readonly task: number;
  readonly name: string;
  readonly state: "stopped" | "running" | "sleeping";
  /** Its index among the program's instructions. */
  readonly instruction?: number;
}

interface Step {
  readonly task: Task;
  /** The lines that it has to leave. None for a step of one instruction. */
  readonly lines: readonly string[] | undefined;
  hasBegun: boolean;
}

export class Debugger {
  /** The task before whose instruction the brick is held. */
  held: Task | undefined;
  /** Whether it has seen the program execute anything. */
  hasRun: boolean = false;
  private step: Step | undefined;
  /** By stored chunk and address. */
  private readonly indexes = new Map<object | undefined, Map<number, number>>();
  private readonly lineEntries: LineEntries;
  /** The main task and the index of its first instruction, if a launcher starts it. */
  private readonly launched: { readonly task: Task; readonly index: number } | undefined;

  /** The machine holds the program. `breakpoints` may change at any time. */
  constructor(
    readonly machine: Machine,
    readonly listed: ListedProgram,
    readonly breakpoints: Set<string>,
  ) {
    this.lineEntries = new LineEntries(listed);
    for (const [index, { chunk, address }] of listed.places.entries()) {
      const stored = machine.memory.chunk(machine.slot, chunk.kind, chunk.number);
      this.indexes.set(stored, (this.indexes.get(stored) ?? new Map()).set(address, index));
    }
    const main = mainTaskNumber(listed.program);
    const index = listed.places.findIndex(({ chunk }) => chunk.kind === "task" && chunk.number === main);
    this.launched = main > 0 && index >= 0 ? { task: machine.tasks[main], index } : undefined;
  }

  /** Whether to hold the brick now. The machine asks before each instruction. */
  holds(task: Task): boolean {
    const index = this.indexes.get(task.chunk)?.get(task.address);
    if (index === undefined) return false;
    this.hasRun = true;
    if (task !== this.held && (this.endsStep(task, index) || this.isBreakpoint(task, index))) {
      this.held = task;
      this.step = undefined;
      return true;
    }
    if (task === this.held) this.held = undefined;
    if (task === this.step?.task) this.step.hasBegun = true;
    this.lineEntries.pass(task, index);
    return false;
  }

  /** Whether the simulation should pause now: the brick is held, or the task that was stepped has ended. */
  takeHalt(): boolean {
    if (!this.step || this.step.task.chunk || this.awaitsLaunch(this.step.task))
      return this.machine.pausedRound !== undefined;
    this.step = undefined;
    return true;
  }

  beginStep(number: number, unit: "instruction" | "line"): void {
    const task = this.machine.tasks.at(number);
    const index = task && this.positionOf(task);
    if (!task || index === undefined)
      throw new UserError("That task is not running. Choose one that is, or press Restart.");
    const isByLine = unit === "line" && this.listed.listing.files.length > 0;
    const lines = isByLine ? this.listed.listing.instructions[index].lines : undefined;
    this.step = { task, lines, hasBegun: this.isAsleep(task) };
  }

  cancelStep(): void {
    this.step = undefined;
  }

  tasks(): TaskState[] {
    const { chunks, symbols } = this.listed.program;
    return chunks.flatMap(({ kind, number }): TaskState[] => {
      const task = this.machine.tasks.at(number);
      if (kind !== "task" || !task || isLauncher({ symbols }, { kind, number })) return [];
      const name = symbols.find((it) => it.kind === kind && it.number === number)?.name ?? `task ${number}`;
      const instruction = this.positionOf(task);
      const state = instruction === undefined ? "stopped" : this.isAsleep(task) ? "sleeping" : "running";
      return [{ task: number, name, state, instruction }];
    });
  }

  /** A task that sleeps is already past its wait, but is shown there. One about to be launched is at its start. */
  positionOf(task: Task): number | undefined {
    if (this.awaitsLaunch(task)) return this.launched?.index;
    const addresses = this.indexes.get(task.chunk);
    if (!addresses || !this.isAsleep(task)) return addresses?.get(task.address);
    return [...addresses].findLast(([address]) => address < task.address)?.[1];
  }

  private awaitsLaunch(task: Task): boolean {
    if (task !== this.launched?.task) return false;
    const launcher = this.machine.tasks[LAUNCHER.number];
    return this.indexes.has(launcher.chunk) && launcher.address === 0;
  }

  private isAsleep(task: Task): boolean {
    return !this.awaitsLaunch(task) && task.wakeMs > this.machine.nowMs;
  }

  private endsStep(task: Task, index: number): boolean {
    const { step } = this;
    if (step?.task !== task || !step.hasBegun) return false;
    const [line] = this.listed.listing.instructions[index].lines;
    if (step.lines && line !== undefined && this.isSteppedOver(line)) return false;
    if (!step.lines || this.lineEntries.at(task, index).includes(line)) return true;
    return line !== undefined && !step.lines.includes(line);
  }

  /** A step by line runs through rcxc's own library, unless the user has put a breakpoint in that file. */
  private isSteppedOver(line: string): boolean {
    const [file] = line.split(":");
    if (!this.listed.isLibrary(this.listed.listing.files[Number(file)].path)) return false;
    return ![...this.breakpoints].some((at) => at.startsWith(`${file}:`));
  }

  /** A line's breakpoint is hit when the task enters the line, and on each turn of a loop that is all on that line. */
  private isBreakpoint(task: Task, index: number): boolean {
    const { breakpoints } = this;
    if (breakpoints.size === 0) return false;
    return breakpoints.has(`#${index}`) || this.lineEntries.at(task, index).some((line) => breakpoints.has(line));
  }
}
