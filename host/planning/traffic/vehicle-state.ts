// What traffic control is told of each vehicle, and what it answers.
import type { Crossing, Place } from "../../world/grid.js";
import type { Costs } from "../planner.js";

export interface VehicleState {
  /** The crossing that it stands on or comes to next, and its heading there. After a bump, that is the one behind it. */
  readonly place: Place;
  /** It has been released to this neighbour of `place`, and may set off for it at any moment. */
  readonly released?: Crossing;
  /** Every crossing that it may touch with no further release: `place`, `released`, and the other end of its road. */
  readonly holds: readonly Crossing[];
  /** When it can leave `place` at the soonest. It is a forecast, and may be far out. */
  readonly readyMs: number;
  readonly costs: Costs;
  /** It is silent or lost, so nobody may count on its moving. Its `holds` may then overlap those of others. */
  readonly isOut: boolean;
  /** With none, it moves only to get out of the way. */
  readonly goal?: Crossing;
  /** How long it will stand at the goal. */
  readonly standMs: number;
  /** Where it will go after the goal, if that is known. */
  readonly nextGoal?: Crossing;
}

/** What a vehicle is to do at its `place`. */
export type Clearance =
  /** No other holds `to`, and it is this one's turn there. */
  | { readonly kind: "go"; readonly to: Crossing }
  /** `place` is its goal. */
  | { readonly kind: "arrive" }
  /** Another vehicle has to pass, or to move away, first. */
  | { readonly kind: "wait"; readonly waitsFor: number }
  /** It has no goal, and is in nobody's way. */
  | { readonly kind: "rest" }
  /** No plan takes it to its goal, as things stand. */
  | { readonly kind: "noWay" };
