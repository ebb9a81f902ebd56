// The default planner of traffic: each vehicle in turn reserves its way, and a small fleet tries other turns too.
import { FOR_EVER } from "../../world/closures.js";
import { crossingOf } from "../../world/grid.js";
import { arrivalOf, Draft } from "./draft.js";
import { type Goal, hasOneWay, type Mover, moversOf } from "./movers.js";
import { type Effort, leastMsToGo } from "./safe-intervals.js";
import type { Booking } from "./timetable.js";
import type { TimedRoute, TrafficPlanner, TrafficQuery } from "./traffic-planner.js";

type Traveller = Mover & { readonly goal: Goal };

interface Outcome {
  readonly order: readonly Traveller[];
  readonly bookings: readonly Booking[];
  /** The places in the query of the vehicles that it does not take to their goals, most urgent first. */
  readonly dropped: readonly number[];
  /** The time that the vehicles lose to each other, and that they spend making way. */
  readonly cost: number;
}

/** In steps of search. Better plans are looked for only until this many are spent. */
const POLISH_EFFORT = 12_000;
/** For the further attempts at one vehicle's route. */
const RETRY_EFFORT = 30_000;
/** For the joint searches of a plan. Each may spend half of what is left. */
const JOINT_EFFORT = 120_000;
/** A delay counts this much more for the most urgent vehicle, half as much more for the next, and so on. */
const URGENCY_SHARE = 0.25;
/** A road that is driven only to make way counts as a delay of this share of its time. */
const MAKING_WAY_SHARE = 0.25;

export const reservingPlanner: TrafficPlanner = {
  plan(query: TrafficQuery): TimedRoute[] {
    let best = bestPlan(moversOf(query));
    if (best.dropped.length > 0 && hasOneWay(query.network)) {
      const other = bestPlan(moversOf(query, true));
      if (isBetter({ ...other, cost: best.cost }, best)) best = other;
    }
    return best.bookings.map(({ visits, goalIndex }) => ({
      crossings: visits.map(({ crossing }) => crossingOf(query.network.grid, crossing)),
      departuresMs: visits.slice(1).map(({ enterMs }) => enterMs),
      goalIndex,
    }));
  },
};

const keyOf = (order: readonly Traveller[]): string => order.map(({ index }) => index).join();

function bestPlan(movers: readonly Mover[]): Outcome {
  const travellers = movers.filter((mover): mover is Traveller => mover.goal !== undefined);
  const effort: Effort = { spent: 0 };
  // Those that must wait long for a car go last, so that they wait in nobody's way.
  const heldUp = travellers.filter(({ goal }) => goal.heldUntilMs !== undefined);
  const order = [...travellers.filter((it) => !heldUp.includes(it)), ...heldUp];
  let best = planInOrder(movers, order, effort, JOINT_EFFORT);
  const limit = Math.min(effort.spent, 3 * POLISH_EFFORT) + POLISH_EFFORT;
  const tried = new Set([keyOf(order)]);
  for (let before: Outcome | undefined; best !== before && best.cost + best.dropped.length > 0; ) {
    before = best;
    for (const other of ordersNear(before.order)) {
      if (effort.spent >= limit) break;
      if (tried.has(keyOf(other))) continue;
      tried.add(keyOf(other));
      const outcome = planInOrder(movers, other, effort, POLISH_EFFORT / 4);
      if (isBetter(outcome, best)) best = outcome;
    }
  }
  return best;
}

function planInOrder(
  movers: readonly Mover[],
  order: readonly Traveller[],
  effort: Effort,
  jointEffort: number,
): Outcome {
  const draft = new Draft(movers, effort);
  const began = effort.spent;
  let jointLeft = jointEffort;
  for (const traveller of order) {
    if (draft.route(traveller, traveller.goal, effort.spent + RETRY_EFFORT)) continue;
    const before = effort.spent;
    draft.force(traveller, traveller.goal, before + jointLeft / 2);
    jointLeft -= effort.spent - before;
  }
  const delayOf = (traveller: Traveller): number => {
    const { index, goal, start } = traveller;
    return arrivalOf(draft.bookings[index]) - start.readyMs - leastMsToGo(traveller, goal, start);
  };
  for (const { index } of movers) draft.settle(index);
  for (const traveller of order)
    if (delayOf(traveller) > 0 && effort.spent - began < POLISH_EFFORT) draft.hasten(traveller, traveller.goal);
  for (const { index } of movers) draft.settle(index);

  const dropped: number[] = [];
  let cost = 0;
  for (const traveller of order) {
    const delay = delayOf(traveller);
    if (delay === FOR_EVER) dropped.push(traveller.index);
    else cost += delay * (1 + URGENCY_SHARE / (1 + traveller.index));
  }
  for (const [index, { visits, goalIndex = 0 }] of draft.bookings.entries())
    cost += MAKING_WAY_SHARE * (visits.length - 1 - goalIndex) * movers[index].vehicle.costs.road;
  return { order, bookings: draft.bookings, dropped: dropped.sort((a, b) => a - b), cost };
}

/** Each order that differs by the place of one vehicle. */
function* ordersNear(order: readonly Traveller[]): Generator<Traveller[]> {
  for (let to = 0; to < order.length; to++) {
    for (const [from, traveller] of order.entries())
      if (from !== to) yield order.toSpliced(from, 1).toSpliced(to, 0, traveller);
  }
}

/** A goal outweighs all that are less urgent, and any delay. */
function isBetter(a: Outcome, b: Outcome): boolean {
  for (let index = 0; index < Math.max(a.dropped.length, b.dropped.length); index++) {
    const [ofA, ofB] = [a, b].map(({ dropped }) => dropped.at(index) ?? FOR_EVER);
    if (ofA !== ofB) return ofA > ofB;
  }
  return a.cost < b.cost;
}
