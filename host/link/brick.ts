// A brick at the other end of a link, real or virtual, as programs see it.

import type { Target } from "../../compiler/bytecode/machine.js";
import type { Program } from "../../compiler/bytecode/program.js";
import type { ConsoleOutput } from "../protocol/console-lines.js";
import type { Firmware } from "../protocol/frame.js";
import type { TransferOptions } from "./blocks.js";
import type { DatalogEntry } from "./datalog.js";
import type { Cancellable } from "./link.js";
import type { ReceiveOptions } from "./receive-message.js";
import type { Settings } from "./settings.js";

export interface DownloadOptions extends TransferOptions {
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
}

export interface StartOptions extends Cancellable {
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
  /** What the slot holds, for its variables' names. Not needed if this connection has downloaded it. */
  readonly program?: Pick<Program, "shared">;
}

export interface ClearOptions extends Cancellable {
  /** Each 1 to 5. */
  readonly slots?: readonly number[];
  readonly datalog?: boolean;
}

export interface BrickInfo {
  readonly firmware: Firmware;
  /** The version of the ROM, such as `0301`. */
  readonly rom: string;
  readonly batteryMillivolts: number;
  /** Such as `14:30`. */
  readonly clock: string;
  /** The selected one, 1 to 5. */
  readonly slot: number;
  /** In bytes. Absent if the link is too poor for the long reply that tells it. */
  readonly memory?: { readonly slots: readonly number[]; readonly datalog: number; readonly free: number };
}

export interface Brick {
  readonly firmware: Firmware;
  /** What to compile for. */
  readonly target: Target;
  /** Milliseconds on the brick's side of things: wall time for a real one, virtual time in a simulation. */
  now(): number;
  /** Stops the brick and replaces the program in a slot, which it leaves selected. Gives that slot. */
  download(program: Program, options?: DownloadOptions): Promise<number>;
  /** Starts a slot's program afresh. If it has exported shared variables, waits until they are ready. */
  start(options?: StartOptions): Promise<void>;
  /** Takes the names of a program that was started earlier, and leaves it running. Rejects if another was. */
  attach(program: Pick<Program, "shared">, options?: Cancellable): Promise<void>;
  /** Stops every task and brakes the outputs. Keeps trying for 15 s if the brick does not answer. */
  stop(): Promise<void>;
  /** An exported shared variable. A boolean reads 0 or 1. */
  read(name: string, options?: Cancellable): Promise<number>;
  write(name: string, value: number | boolean, options?: Cancellable): Promise<void>;
  /** Gives the brick a message from 1 to 255, once. */
  sendMessage(message: number, options?: Cancellable): Promise<void>;
  /**
   * The oldest message that any brick has sent since connecting and that has not been taken, or else the next to come.
   * Nothing if the time runs out.
   */
  receiveMessage(options?: ReceiveOptions): Promise<number | undefined>;
  /** What the program has put in its own log, without the lines of `console.log`. */
  datalog(options?: TransferOptions): Promise<DatalogEntry[]>;
  /** The lines that this program has printed with `console.log`. Rejects if another program made the datalog. */
  console(program: Pick<Program, "console">, options?: TransferOptions): Promise<ConsoleOutput>;
  info(options?: Cancellable): Promise<BrickInfo>;
  configure(settings: Settings, options?: Cancellable): Promise<void>;
  /** Stops the brick, and erases what is named. With nothing named, that is every slot and the datalog. */
  clear(options?: ClearOptions): Promise<void>;
  /** Closes the port. The brick's program runs on. */
  close(): Promise<void>;
}
