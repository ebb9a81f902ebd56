// Between a vehicle's state and a planner, whose routes begin where the vehicle has been released to.
import type { Closures } from "../../world/closures.js";
import { type Crossing, headingOf, isSameCrossing } from "../../world/grid.js";
import { QUARTER_TURNS } from "../planner.js";
import { HELD_ALREADY } from "./passage-order.js";
import type { TimedRoute, TrafficVehicle } from "./traffic-planner.js";
import type { VehicleState } from "./vehicle-state.js";

const NO_ROUTE: TimedRoute = { crossings: [], departuresMs: [] };

const startOf = ({ place, released }: VehicleState): Crossing => released ?? place.crossing;

/** The vehicles to plan for. One that was lost may turn up on another's crossing, and then one of them must stay. */
export function movable(states: readonly VehicleState[]): number[] {
  const present = [...states.keys()].filter((vehicle) => !states[vehicle].isOut);
  const firstAt = (start: Crossing): number | undefined =>
    present.find((vehicle) => isSameCrossing(startOf(states[vehicle]), start));
  return present.filter((vehicle) => firstAt(startOf(states[vehicle])) === vehicle);
}

export function describe(state: VehicleState, hasArrived: boolean, closures: Closures, nowMs: number): TrafficVehicle {
  const { place, released, holds, costs, goal, standMs, nextGoal } = state;
  const heading = (released && headingOf([place.crossing, released])) ?? place.heading;
  const start = { crossing: startOf(state), heading };
  const atPlaceMs = Math.max(nowMs, state.readyMs);
  const drivingMs = released ? costs.turn * QUARTER_TURNS[(heading - place.heading) & 3] + costs.road : 0;
  const atStartMs = atPlaceMs + drivingMs;
  const leaving = holds
    .filter((crossing) => !isSameCrossing(crossing, start.crossing))
    .map((crossing) => ({ crossing, untilMs: isSameCrossing(crossing, place.crossing) ? atStartMs : atPlaceMs }));
  const task = hasArrived ? { readyMs: atStartMs + standMs } : { readyMs: atStartMs, goal };
  return { ...task, start, leaving, standMs, nextGoal, costs, closures };
}

/** The same route, from the vehicle's place on. */
export function fromPlace({ place, released }: VehicleState, route: TimedRoute | undefined): TimedRoute {
  if (!route || !released) return route ?? NO_ROUTE;
  const { crossings, departuresMs, goalIndex } = route;
  return {
    crossings: [place.crossing, ...crossings],
    departuresMs: [HELD_ALREADY, ...departuresMs],
    goalIndex: goalIndex === undefined ? undefined : goalIndex + 1,
  };
}
