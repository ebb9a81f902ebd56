// A route through a lot, by one planner or by all of them.
import { UserError } from "../../common/user-error.js";
import { closuresOf } from "../world/cars.js";
import { type Crossing, parseOrigin, type Road, roadName, roadOf } from "../world/grid.js";
import { checkNoWall, checkOnCrossing, findCrossing, type Lot, lastCrossing } from "../world/lot.js";
import { obstructedRoads, withoutRoads } from "../world/obstructed-roads.js";
import { MAX_SECONDS } from "../world/schema/world.js";
import { costsOf } from "./costs.js";
import { itineraryOf } from "./itinerary.js";
import type { Query } from "./planner.js";
import { PLANNER_NAMES, PLANNERS, type PlannerName, plannerNamed } from "./planners.js";

export interface PlanOptions {
  /** A crossing or a place, with a heading or without, such as `0,0,E`. By default the robot's start. */
  readonly from?: string;
  /** By default the north-east corner. */
  readonly to?: string;
  /** By default all. */
  readonly planner?: PlannerName | "all";
  /** When to set out, in seconds on the cars' schedule. By default 0. */
  readonly at?: number;
}

export interface Found {
  readonly route: readonly Crossing[];
  /** In seconds, as are the waits. */
  readonly cost: number;
  readonly roads: number;
  readonly turns: number;
  readonly waits: readonly { readonly crossing: Crossing; readonly seconds: number }[];
  readonly meetsCarOn?: string;
}

interface NotFound {
  readonly route: null;
  readonly stuckAt?: Crossing;
}

export type Plan = { readonly planner: PlannerName; readonly expanded: number } & (Found | NotFound);

export interface PlanReport {
  readonly from: Crossing;
  readonly to: Crossing;
  /** The roads on which walls and obstacles leave the robot no room, if there are any. */
  readonly obstructed?: readonly string[];
  readonly plans: readonly Plan[];
  /** Why no planner has found a route. */
  readonly error?: string;
}

/** The result, with what a map of it needs. */
export interface Planning {
  readonly result: PlanReport;
  readonly query: Query;
  readonly obstructed: readonly Road[];
}

export function planInLot(lot: Lot, options: PlanOptions): Planning {
  const { planner = "all", at = 0 } = options;
  if (!Number.isFinite(at) || at < 0 || at > MAX_SECONDS)
    throw new UserError(`A route cannot set out at ${at}. Use 0 to ${MAX_SECONDS} seconds, such as 12.5.`);
  const from =
    options.from === undefined ? checkOnCrossing(lot) : parseOrigin(String(options.from), lot.grid, lot.places);
  checkNoWall(lot, from.crossing);
  const to = options.to === undefined ? lastCrossing(lot) : findCrossing(String(options.to), lot);
  const closures = closuresOf(lot.grid, lot.cars);
  const numbers = obstructedRoads(lot);
  const obstructed = numbers.map((number) => roadOf(lot.grid, number));
  const startMs = Math.round(1000 * at);
  const query: Query = { network: withoutRoads(lot, numbers), from, to, costs: costsOf(lot), closures, startMs };
  const plans = (planner === "all" ? PLANNER_NAMES : [planner]).map((name) => planWith(name, query));
  const error = plans.some(({ route }) => route) ? undefined : explainNoWay(query, lot);
  const names = obstructed.length > 0 ? obstructed.map(roadName) : undefined;
  return { result: { from: from.crossing, to, obstructed: names, plans, error }, query, obstructed };
}

function planWith(planner: PlannerName, query: Query): Plan {
  const { route, expanded, stuckAt } = plannerNamed(planner).plan(query);
  if (!route) return { planner, route: null, expanded, stuckAt };
  const { crossings, cost } = route;
  const { turns, closedRoad } = itineraryOf(route, query);
  const waits = route.waits.flatMap((ms, index) =>
    ms > 0 ? [{ crossing: crossings[index], seconds: ms / 1000 }] : [],
  );
  const meetsCarOn = closedRoad && roadName(closedRoad);
  return {
    planner,
    route: crossings,
    cost: cost / 1000,
    roads: route.waits.length,
    turns,
    waits,
    meetsCarOn,
    expanded,
  };
}

function explainNoWay(query: Query, lot: Lot): string {
  const noWay = `There is no way from ${query.from.crossing} to ${query.to}`;
  if (PLANNERS.timed.plan(query).route) return `${noWay} until a car leaves. Use --planner timed, which can wait.`;
  if (PLANNERS.astar.plan({ ...query, closures: undefined }).route)
    return `${noWay}: cars block every route, and leave no gap. Move one, or choose another goal.`;
  if (PLANNERS.astar.plan({ ...query, network: lot, closures: undefined }).route)
    return `${noWay}: walls or obstacles leave the robot no room on any route. Move one, or choose another goal.`;
  return `${noWay}, even with no cars. Check the lot's walls, and its missing and one-way roads.`;
}
