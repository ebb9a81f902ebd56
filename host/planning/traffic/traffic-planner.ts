// What a planner of traffic is asked, and what it answers. All times are milliseconds on one clock.
import type { Closures } from "../../world/closures.js";
import type { Crossing, Place } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import type { Costs } from "../planner.js";

export interface TrafficVehicle {
  /** Where its route begins. It holds this crossing already, and no other vehicle starts there. */
  readonly start: Place;
  /** When it can leave `start` at the soonest. */
  readonly readyMs: number;
  /** The crossings that it still holds on its way to `start`, and when it should have left each. */
  readonly leaving: readonly { readonly crossing: Crossing; readonly untilMs: number }[];
  /** With none, it stays, or moves out of the way. Several vehicles may have one goal. */
  readonly goal?: Crossing;
  /** How long it will stand at the goal. */
  readonly standMs: number;
  /** Where it will go after the goal, if that is known. It is a hint, and the route need not lead there. */
  readonly nextGoal?: Crossing;
  readonly costs: Costs;
  /** When roads are closed to this vehicle. */
  readonly closures: Closures;
}

export interface TrafficQuery {
  readonly network: RoadNetwork;
  /** The most urgent comes first. */
  readonly vehicles: readonly TrafficVehicle[];
  /** Crossings that no route may enter. A vehicle that starts on one may leave it. */
  readonly closed: readonly Crossing[];
}

export interface TimedRoute {
  /** From the vehicle's start to where it then stays. That may lie beyond its goal, to make way for another. */
  readonly crossings: readonly Crossing[];
  /** When it sets off from each crossing but the last. It turns first, and then drives. */
  readonly departuresMs: readonly number[];
  /** The index in `crossings` at which it stands at its goal. None if it has no goal, or this plan cannot reach it. */
  readonly goalIndex?: number;
}

/**
 * A vehicle holds a crossing from when it sets off for it until it has come to the next one, and no two may hold one
 * at once. The times only settle who passes each crossing first: the vehicles keep that order, however late they are.
 */
export interface TrafficPlanner {
  /** It gives a route for each vehicle, in the query's order. It is called again whenever things change. */
  plan(query: TrafficQuery): readonly TimedRoute[];
}
