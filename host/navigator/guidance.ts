// What chooses a robot's orders: its own route if it is alone, and traffic control in a fleet.
import type { Order } from "../link/fleet/fleet.js";
import type { Planner } from "../planning/planner.js";
import type { Crossing } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { EmitEvent } from "./events.js";
import type { LotState } from "./lot-state.js";
import type { Tracker } from "./tracker.js";

/** What all the goals of one robot's trip share. */
export interface TripContext {
  /** With this robot alone in it. */
  readonly lot: Lot;
  readonly state: LotState;
  readonly tracker: Tracker;
  readonly planner: Planner;
  readonly patienceMs: number;
  readonly emit: EmitEvent;
  readonly waitsAtCrossings?: boolean;
}

export interface Goal {
  readonly crossing: Crossing;
  /** How long the robot will stand there, and where it will go then. Others can plan by that. */
  readonly standMs?: number;
  readonly next?: Crossing;
}

export interface Follower {
  /** The robot stands at a crossing, and is meant to. */
  readonly isHolding: boolean;
  /** Call it after each report. It gives the order to send, if any, and throws if the goal has to be given up. */
  respond(nowMs: number): Order | undefined;
}

export interface Guidance {
  driveTo(goal: Goal, nowMs: number): Follower;
  /** The robot has no goal. From `fromMs` on, it may be moved out of the way of others. */
  rest?(fromMs: number, nowMs: number): Follower;
  noteSilence?(nowMs: number): void;
}
