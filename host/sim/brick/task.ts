import { LOCAL_COUNT } from "../../../compiler/bytecode/machine.js";
import type { StoredChunk } from "./memory.js";

export interface CodePointer {
  readonly chunk: StoredChunk;
  readonly address: number;
}

/** Where a task goes when an event in `mask` fires, or when it loses a resource in `mask`. */
export interface RegionHandler extends CodePointer {
  readonly mask: number;
  /** Set if the region was opened inside a sub. */
  readonly caller: CodePointer | undefined;
}

/** The task that executes an instruction. A request has none, and so no locals. */
export type Caller = Task | undefined;

export class Task {
  /** The code being executed, the task's own or a sub's. Absent while the task is stopped. */
  chunk: StoredChunk | undefined;
  address: number = 0;
  wakeMs: number = 0;
  /** There is room for one return address, so a nested call loses the first. */
  caller: CodePointer | undefined;
  counters: number[] = [];
  monitor: RegionHandler | undefined;
  access: RegionHandler | undefined;
  priority: number = 255;
  triggeredEvents: number = 0;
  /** They outlive a restart. */
  readonly locals: Int16Array = new Int16Array(LOCAL_COUNT.rcx2);

  start(chunk: StoredChunk): void {
    this.stop();
    this.chunk = chunk;
  }

  stop(): void {
    this.chunk = this.caller = this.monitor = this.access = undefined;
    this.address = this.wakeMs = 0;
    this.counters = [];
  }

  handlerAt(address: number, mask: number): RegionHandler | undefined {
    return this.chunk && { chunk: this.chunk, address, mask, caller: this.caller };
  }

  /** Abandons what the task is doing, even a wait or a sub. */
  interrupt({ chunk, address, caller }: RegionHandler): void {
    this.chunk = chunk;
    this.address = address;
    this.caller = caller;
    this.wakeMs = 0;
  }

  returnFromSub(): void {
    const { caller } = this;
    if (!caller) {
      this.stop();
      return;
    }
    if (this.monitor?.caller) this.monitor = undefined;
    if (this.access?.caller) this.access = undefined;
    this.chunk = caller.chunk;
    this.address = caller.address;
    this.caller = undefined;
  }
}
