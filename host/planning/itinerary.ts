// Counts the turns on a route, and finds a road on it that will be closed.
import { firstGap } from "../world/closures.js";
import { headingOf, type Road, roadNumber, roadsAlong } from "../world/grid.js";
import { QUARTER_TURNS, type Query, type Route } from "./planner.js";

export interface Itinerary {
  /** In quarters, so that turning back is two. */
  readonly turns: number;
  /** The first road that is closed when the robot comes to it. Only a planner that knows no time overlooks one. */
  readonly closedRoad?: Road;
}

export function itineraryOf({ crossings, waits }: Route, query: Query): Itinerary {
  const { network, costs, closures } = query;
  let heading = query.from.heading;
  let nowMs = query.startMs ?? 0;
  let turns = 0;
  let closedRoad: Road | undefined;
  for (const [index, road] of roadsAlong(crossings).entries()) {
    const next = headingOf(road) ?? 0;
    const quarters = QUARTER_TURNS[(next - (heading ?? next)) & 3];
    const times = closures?.get(roadNumber(network.grid, road)) ?? [];
    nowMs += waits[index];
    if (firstGap(times, nowMs, quarters * costs.turn + costs.exposed) > nowMs) closedRoad ??= road;
    nowMs += quarters * costs.turn + costs.road;
    turns += quarters;
    heading = next;
  }
  return { turns, closedRoad };
}
