// A replay is a program as it was written, in a form that the simulator can run beside the optimised bytes.
// No pass drops, repeats or reorders a reading, so the replay takes its readings from the instructions that make them.

import type { Operator, Relation } from "./operators.js";

/** A source and its argument. */
export interface SourceValue {
  readonly source: number;
  readonly argument: number;
}

/** An index into the replay's values, which hold its variables and its constants. */
export type Register = number;

export interface Site {
  readonly file: string;
  readonly line: number;
}

/** A step that names other steps does so by their indexes. Any other goes on to the next. */
export type ReplayStep =
  | {
      readonly kind: "compute";
      readonly op: Operator;
      readonly target: Register;
      readonly left: Register;
      readonly right: Register;
      /** The line to report if the result wraps. */
      readonly site?: Site;
    }
  | { readonly kind: "read"; readonly target: Register; readonly input: SourceValue }
  | {
      readonly kind: "load";
      readonly target: Register;
      readonly index: Register;
      readonly cells: readonly (Register | SourceValue)[];
    }
  | { readonly kind: "store"; readonly index: Register; readonly value: Register; readonly cells: readonly Register[] }
  | { readonly kind: "report"; readonly site: Site; readonly message: string }
  /** Waits for the instruction with this op, which must have the same value. */
  | { readonly kind: "meet"; readonly op: string; readonly value?: Register; readonly handler?: number }
  /** Any other effect. The optimiser may have dropped it, or joined it to another. */
  | { readonly kind: "effect" | "stop" }
  | { readonly kind: "goto"; readonly to: number }
  | {
      readonly kind: "branch";
      readonly relation: Relation;
      readonly left: Register;
      readonly right: Register;
      readonly ifTrue: number;
      readonly ifFalse: number;
    };

export interface ReplayTask {
  readonly steps: readonly ReplayStep[];
  /** The variables that a region may leave at any value, and the brick's variables that hold them. */
  readonly interruptible: readonly { readonly register: Register; readonly place: number }[];
}

export interface Replay {
  /** In the tasks' order, from the main task on. One that has nothing to report, or to hand to another, has none. */
  readonly tasks: readonly (ReplayTask | undefined)[];
  /** What the registers hold at first. */
  readonly values: readonly number[];
  /** The brick's variables that may change at any time, so that reading one is a cue. Others can be read at will. */
  readonly volatile: readonly number[];
}

/** What an instruction tells the replay. */
export interface Cue {
  /** An indirect one counts only if it leads to a volatile variable. `offset` is added to the value. */
  readonly inputs: readonly (SourceValue & { readonly offset?: number })[];
  /** The op of the step that it meets, and its operand. */
  readonly meets?: { readonly op: string; readonly value?: SourceValue };
  readonly isEffect?: boolean;
}
