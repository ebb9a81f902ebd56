// The state of a running firmware, and the operations on it that programs and requests share.

import {
  ALL_OUTPUTS,
  GLOBAL_COUNT,
  OUTPUT_NAMES,
  OutputMode,
  SLOT_COUNT,
  TASK_COUNT,
  type Target,
} from "../../../compiler/bytecode/machine.js";
import { DEFAULT_IDLE_MINUTES, EVENT_COUNT, type IrRange, type View } from "../../../compiler/bytecode/settings.js";
import { FIRMWARE_TARGETS, type Firmware } from "../../protocol/frame.js";
import { MEMORY_STARTS } from "../../protocol/ram.js";
import type { ConsoleTap } from "./console-tap.js";
import { EventSlot } from "./events.js";
import { INPUT_COUNT, Input } from "./inputs.js";
import { Memory } from "./memory.js";
import { type Drive, describeDrive, Output } from "./outputs.js";
import { Task } from "./task.js";
import { Timers } from "./timers.js";

/** What someone watching the brick would notice. */
export type BrickEvent =
  | { readonly kind: "output"; readonly output: string; readonly state: string }
  | { readonly kind: "sound"; readonly sound: number }
  | { readonly kind: "tone"; readonly hz: number; readonly ms: number }
  | { readonly kind: "message"; readonly message: number }
  | { readonly kind: "log"; readonly value: number }
  | { readonly kind: "console"; readonly text: string }
  | { readonly kind: "display"; readonly value: number; readonly decimals: number }
  | { readonly kind: "view"; readonly view: View }
  | { readonly kind: "range"; readonly range: IrRange }
  | { readonly kind: "powerOff" };

/** The hardware around the processor. */
export interface Peripherals {
  probe(input: number, powered: boolean): number;
  batteryMillivolts(): number;
  report(event: BrickEvent): void;
  sendMessage(message: number): void;
  sendBytes(bytes: Uint8Array): void;
}

export class Machine {
  nowMs: number = 0;
  readonly target: Target;
  readonly variables: Int16Array = new Int16Array(GLOBAL_COUNT);
  readonly tasks: readonly Task[] = Array.from({ length: TASK_COUNT }, () => new Task());
  /** Whether a task has ever been started. */
  hasRun: boolean = false;
  readonly inputs: readonly Input[] = Array.from(
    { length: INPUT_COUNT },
    (_, input) => new Input((powered) => this.peripherals.probe(input, powered)),
  );
  readonly outputs: readonly Output[] = OUTPUT_NAMES.map(() => new Output());
  readonly drives: Drive[] = this.outputs.map((output) => output.drive());
  readonly events: readonly EventSlot[] = Array.from({ length: EVENT_COUNT }, () => new EventSlot());
  readonly timers: Timers = new Timers(() => this.nowMs);
  readonly memory: Memory;
  /** Sixteen bytes to send, then the framing and the line settings. */
  readonly uart: Uint8Array = new Uint8Array(18);
  slot: number = 0;
  message: number = 0;
  messageArrived: boolean = false;
  muted: boolean = false;
  /** What the LCD shows: 0 the watch, 1-3 an input, 4-6 an output, 7 `displayed`. */
  view: number = 0;
  displayed: { readonly source: number; readonly argument: number; readonly decimals: number } | undefined;
  shownNumber: { readonly value: number; readonly decimals: number } | undefined;
  idleMinutes: number = DEFAULT_IDLE_MINUTES;
  switchedOn: boolean = true;
  /** In a datalog that has lines of `console.log`, how many entries are not theirs. */
  ownEntryCount: number = 0;
  /** An observer that has the text of the program's lines. */
  console: ConsoleTap | undefined;
  /** A hook for observers. The task still points at the instruction. */
  beforeInstruction: ((task: Task) => void) | undefined;
  /** For a debugger: whether the round is to pause before this task's instruction. */
  shouldPause: ((task: Task) => boolean) | undefined;
  /** Where a paused round resumes, so that pausing it changes nothing. */
  pausedRound: { readonly task: number; readonly executed: number } | undefined;

  constructor(
    readonly firmware: Firmware,
    readonly peripherals: Peripherals,
    public randomState: number,
  ) {
    this.target = FIRMWARE_TARGETS[firmware];
    this.memory = new Memory(MEMORY_STARTS[this.target]);
  }

  get isRunning(): boolean {
    return this.tasks.some((task) => task.chunk);
  }

  changeOutputs(mask: number, change: (output: Output) => void): void {
    for (let index = 0; index < this.outputs.length; index++) {
      if (!(mask & (1 << index))) continue;
      change(this.outputs[index]);
      const before = this.drives[index];
      const after = this.outputs[index].drive();
      if (before.kind === after.kind && before.power === after.power) continue;
      this.drives[index] = after;
      this.peripherals.report({ kind: "output", output: OUTPUT_NAMES[index], state: describeDrive(after) });
    }
  }

  setOutputs(mask: number, mode: number): void {
    this.changeOutputs(mask, (output) => output.setMode(mode));
  }

  startTask(number: number): void {
    const chunk = this.memory.chunk(this.slot, "task", number);
    if (!chunk?.runnable) return;
    this.tasks[number].start(chunk);
    this.hasRun = true;
  }

  stopTasks(): void {
    for (const task of this.tasks) task.stop();
  }

  stopAndBrake(): void {
    this.stopTasks();
    this.setOutputs(ALL_OUTPUTS, OutputMode.brake);
  }

  switchOff(): void {
    this.stopTasks();
    this.setOutputs(ALL_OUTPUTS, OutputMode.coast);
    this.switchedOn = false;
    this.peripherals.report({ kind: "powerOff" });
  }

  selectSlot(slot: number, andStart: boolean): void {
    if (slot < 0 || slot >= SLOT_COUNT) return;
    this.stopTasks();
    this.slot = slot;
    if (andStart) this.startTask(0);
  }

  receiveMessage(message: number): void {
    this.message = message & 0xff;
    this.messageArrived = true;
  }

  play(sound: BrickEvent & { kind: "sound" | "tone" }): void {
    if (!this.muted) this.peripherals.report(sound);
  }

  /** From 0 to `max` inclusive. Firmware 2.0's generator; 1.0's was not measured. */
  random(max: number): number {
    this.randomState = (Math.imul(this.randomState, 0x41c64e6d) + 12345) >>> 0;
    return (this.randomState >>> 16) % ((max & 0xffff) + 1);
  }

  /** An event that no task is monitoring is lost. */
  fireEvents(mask: number): void {
    for (const task of this.tasks) {
      const { monitor } = task;
      if (!monitor || !(monitor.mask & mask)) continue;
      task.triggeredEvents = monitor.mask & mask;
      task.monitor = undefined;
      task.interrupt(monitor);
    }
  }

  /** Takes resources from tasks of equal or lower priority, or goes to the handler if a higher one holds any. */
  acquire(task: Task, mask: number, handlerAddress: number): void {
    const holders = this.tasks.filter((other) => other !== task && (other.access?.mask ?? 0) & mask);
    if (holders.some(({ priority }) => priority < task.priority)) {
      task.address = handlerAddress;
      return;
    }
    for (const holder of holders) {
      if (holder.access) holder.interrupt(holder.access);
      holder.access = undefined;
    }
    task.access = task.handlerAt(handlerAddress, mask);
  }
}
