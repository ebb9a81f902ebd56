// The table of planners. The flags, the dashboard and the library all take their names from it.

import { UserError } from "../../common/user-error.js";
import { closedAt } from "../world/closures.js";
import type { Crossing } from "../world/grid.js";
import type { RoadNetwork } from "../world/road-network.js";
import { ROADS_ONLY } from "./costs.js";
import { descend } from "./field/descent.js";
import type { Planner, Query } from "./planner.js";
import { type RankWeights, search } from "./search.js";

const BEST_FIRST: RankWeights = { soFar: 0, toGo: 1 };
const DIJKSTRA: RankWeights = { soFar: 1, toGo: 0 };
const ASTAR: RankWeights = { soFar: 1, toGo: 1 };

function untimed(weigh: (query: Query) => RankWeights): Planner {
  return {
    knowsTime: false,
    plan(query) {
      const { closures, startMs = 0 } = query;
      const present = closures ? { ...query, closures: closedAt(closures, startMs) } : query;
      return search(present, weigh(present));
    },
  };
}

const timed = (weights: RankWeights): Planner => ({ knowsTime: true, plan: (query) => search(query, weights) });

/** From 1 to 2, with the share of a full grid's roads that are blocked, missing or walled up. */
export function adaptiveWeight({
  network: { grid, roadCount },
  closures,
}: Pick<Query, "network" | "closures">): number {
  const all = 2 * grid.columns * grid.rows - grid.columns - grid.rows;
  return all === 0 ? 1 : 2 - Math.max(0, roadCount - (closures?.size ?? 0)) / all;
}

export const PLANNERS = {
  "best-first": untimed(() => BEST_FIRST),
  dijkstra: untimed(() => DIJKSTRA),
  astar: untimed(() => ASTAR),
  adaptive: untimed((query) => ({ soFar: 1, toGo: adaptiveWeight(query) })),
  timed: timed(ASTAR),
  "timed-dijkstra": timed(DIJKSTRA),
  field: { knowsTime: true, plan: descend },
} as const satisfies Record<string, Planner>;

export type PlannerName = keyof typeof PLANNERS;
export const PLANNER_NAMES = Object.keys(PLANNERS) as readonly PlannerName[];

export function plannerNamed(name: string): Planner {
  const known = PLANNER_NAMES.find((it) => it === name);
  if (known) return PLANNERS[known];
  throw new UserError(`There is no planner "${name}". Use ${PLANNER_NAMES.join(", ")}.`);
}

/** The length of the shortest way, cars aside. Nothing if there is none. */
export function fewestRoads(network: RoadNetwork, from: Crossing, to: Crossing): number | undefined {
  return PLANNERS.astar.plan({ network, from: { crossing: from }, to, costs: ROADS_ONLY }).route?.cost;
}
