// The numbered bricks in view of one tower, as the navigator uses them.
import type { Action, Status } from "../../../robot/agv-protocol.js";
import type { StartOptions } from "../brick.js";
import type { Cancellable } from "../link.js";

/** Stops are numbered as by `nextStop`. */
export interface Order {
  readonly stop: number;
  readonly action: Action;
}

export type Answer =
  /** `stop` is the order's, or one of the two after it. */
  | { readonly kind: "report"; readonly stop: number; readonly status: Status }
  /** Its program has been started afresh or halted since the roll call, so it takes no order. */
  | { readonly kind: "reset" }
  | { readonly kind: "silence" };

/** Robots count from 0 here. One call runs at a time, in the order of asking. */
export interface Fleet {
  now(): number;
  /**
   * Starts the robots' programs afresh, calls the roll, and gives each its settings, as `encodeSetting` makes them.
   * Each then waits at stop 0. No robot moves, and one that is missing, doubled or one too many is named in an error.
   * @internal
   */
  muster(settings: readonly (readonly number[])[], options?: StartOptions): Promise<void>;
  /** One try. The order replaces the robot's last, unless it is for a stop that the robot has left. @internal */
  poll(robot: number, order: Order, options?: Cancellable): Promise<Answer>;
  /** Lets time pass with nothing sent. @internal */
  wait(ms: number): Promise<void>;
  /** Stops all with one broadcast, and asks each of `robots` until it confirms. Gives those that never did. @internal */
  stopAll(robots: readonly number[]): Promise<number[]>;
  close(): Promise<void>;
}
