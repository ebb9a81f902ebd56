// One vehicle's search over space and time. A node is a crossing, a heading and a gap between the holds of others.
import { FOR_EVER } from "../../world/closures.js";
import { Frontier } from "../frontier.js";
import { QUARTER_TURNS } from "../planner.js";
import { driveOn, type Goal, type Mover } from "./movers.js";
import { beside, leadsOn, NONE } from "./reach.js";
import type { Booking, Timetable, Visit } from "./timetable.js";

/** The steps of search that a plan has taken. Limits go by this and not by the clock, so that plans repeat. */
export interface Effort {
  spent: number;
}

export interface Surroundings {
  readonly timetable: Timetable;
  readonly effort: Effort;
  /** By when a parked vehicle may be expected to have made way. `FOR_EVER` if it is to stay. */
  readonly clearsMs: (vehicle: number) => number;
}

interface SearchNode {
  readonly visit: Visit;
  readonly key: number;
  /** When its gap ends. */
  readonly untilMs: number;
  /** What the way here costs beyond its time. */
  readonly penalty: number;
  readonly previous?: SearchNode;
}

/** Driving costs this share more than standing, so that no wait is filled with a detour. */
const DRIVING_SHARE = 0.125;
/** Making a parked vehicle move costs this share of a road. */
const PUSH_SHARE = 0.25;
/**
 * Before a long wait for a car, every crossing that can be reached in that time looks promising. After so many nodes
 * the search starts again, and heads straight for the goal by any way that loses no more than the time of so many roads.
 */
const HASTE = { nodes: 2000, roads: 30 };
/** A search for a goal runs searches for a place to stay within it. */
const TO_GOAL = new Frontier();
const TO_REST = new Frontier();

/** The soonest way to the goal that leaves time to stand there, and then a way to somewhere to stay. */
export function routeToGoal(mover: Mover, goal: Goal, around: Surroundings): Booking | undefined {
  for (const node of explore(mover, mover.start, around, goal)) {
    const standing = { ...node.visit, readyMs: node.visit.arriveMs + mover.vehicle.standMs };
    const rest = routeToRest(mover, standing, around);
    const before = visitsTo(node.previous);
    if (rest) return { visits: [...before, ...rest], goalIndex: before.length, endMs: FOR_EVER };
  }
  return undefined;
}

/** From `from`, which it includes, to the nearest crossing that nobody needs later. */
export function routeToRest(mover: Mover, from: Visit, around: Surroundings): Visit[] | undefined {
  const [node] = explore(mover, from, around);
  return node && visitsTo(node);
}

/** No route to the goal takes less. */
export function leastMsToGo({ grid, vehicle }: Mover, goal: Goal, { crossing, heading }: Visit): number {
  const east = (goal.crossing % grid.columns) - (crossing % grid.columns);
  const north = Math.floor(goal.crossing / grid.columns) - Math.floor(crossing / grid.columns);
  const toRow = QUARTER_TURNS[((east > 0 ? 0 : 2) - heading) & 3];
  const toColumn = QUARTER_TURNS[((north > 0 ? 1 : 3) - heading) & 3];
  let quarters = 0;
  if (east !== 0) quarters = north === 0 ? toRow : Math.min(toRow, toColumn) + 1;
  else if (north !== 0) quarters = toColumn;
  return goal.roadsToGo[crossing] * vehicle.costs.road + quarters * vehicle.costs.turn;
}

/** The nodes at the goal, or with no goal those whose gap never ends, cheapest first. */
function* explore(mover: Mover, from: Visit, around: Surroundings, goal?: Goal): Generator<SearchNode> {
  const { timetable, effort, clearsMs } = around;
  const { grid, exits } = mover;
  const { road } = mover.vehicle.costs;
  const frontier = goal ? TO_GOAL : TO_REST;
  const nodes: SearchNode[] = [];
  const best = new Map<number, SearchNode>();
  let goodEnoughMs = -FOR_EVER;
  const reach = (visit: Visit, gap: number, untilMs: number, penalty: number, previous?: SearchNode): void => {
    const key = 4 * (gap * exits.length + visit.crossing) + visit.heading;
    const rival = best.get(key);
    if (rival && rival.visit.readyMs + rival.penalty <= visit.readyMs + penalty) return;
    const node: SearchNode = { visit, key, untilMs, penalty, previous };
    const toGo = goal ? leastMsToGo(mover, goal, visit) : 0;
    const isGoodEnough = visit.readyMs + toGo <= goodEnoughMs;
    best.set(key, node);
    frontier.push(
      nodes.push(node) - 1,
      isGoodEnough ? toGo - Number.MAX_SAFE_INTEGER : visit.readyMs + penalty + (1 + DRIVING_SHARE) * toGo,
    );
  };

  const begin = (): void => {
    frontier.clear();
    best.clear();
    const holds = timetable.holdsOn(from.crossing);
    const gap = holds.findLastIndex(({ fromMs }) => fromMs <= from.enterMs) + 1;
    reach(from, gap, holds[gap]?.fromMs ?? FOR_EVER, 0);
  };

  begin();
  let expanded = 0;
  for (let index = frontier.pop(); index >= 0; index = frontier.pop()) {
    const node = nodes[index];
    if (best.get(node.key) !== node) continue;
    effort.spent++;
    if (++expanded === HASTE.nodes && goal?.heldUntilMs !== undefined) {
      goodEnoughMs = goal.heldUntilMs + HASTE.roads * road;
      begin();
      continue;
    }
    const here = node.visit;
    if (goal ? here.crossing === goal.crossing : node.untilMs === FOR_EVER) yield node;
    for (let heading = 0; heading < 4; heading++) {
      const there = beside(grid, here.crossing, heading);
      if (!leadsOn(exits, here.crossing, heading) || goal?.roadsToGo[there] === NONE) continue;
      const holds = timetable.holdsOn(there);
      let opensMs = -FOR_EVER;
      for (let gap = 0; gap <= holds.length; gap++) {
        const before = gap > 0 ? holds[gap - 1] : undefined;
        const isPush = before?.untilMs === FOR_EVER;
        if (before) opensMs = Math.max(opensMs, isPush ? clearsMs(before.vehicle) : before.untilMs);
        if (opensMs >= node.untilMs) break;
        const closesMs = gap < holds.length ? holds[gap].fromMs : FOR_EVER;
        if (Math.max(opensMs, here.readyMs) + 2 * road > closesMs) continue;
        const visit = driveOn(mover, here, heading, opensMs);
        if (visit.arriveMs > node.untilMs || visit.arriveMs === FOR_EVER) break;
        if (visit.arriveMs + road > closesMs) continue;
        const penalty = DRIVING_SHARE * (visit.arriveMs - visit.enterMs) + (isPush ? PUSH_SHARE * road : 0);
        reach(visit, gap, closesMs, node.penalty + penalty, node);
      }
    }
  }
}

function visitsTo(last: SearchNode | undefined): Visit[] {
  const visits: Visit[] = [];
  for (let node = last; node; node = node.previous) visits.push(node.visit);
  return visits.reverse();
}
