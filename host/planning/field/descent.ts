// The field planner in a lot: it goes down the field from crossing to crossing, by the road nearest to its direction.
import { leastBy } from "../../../common/least-by.js";
import { FOR_EVER, firstGap } from "../../world/closures.js";
import {
  type Crossing,
  crossingNumber,
  HEADINGS,
  type Heading,
  isSameCrossing,
  neighbour,
  type Origin,
  roadNumber,
  turned,
} from "../../world/grid.js";
import { mayDrive } from "../../world/road-network.js";
import { type PlanResult, QUARTER_TURNS, type Query, type Route } from "../planner.js";
import { angleBetween, directionAt, REACH, repulsionAt, type Vector } from "./steering.js";

/** It looks for a way round before it waits longer than this many roads would take. */
const SHORT_WAIT_ROADS = 2;
/** Waiting as long as a road takes is as bad as straying this many degrees. */
const DEGREES_A_WAIT = 90;

/** How the robot comes to a crossing. */
interface Arrival extends Origin {
  readonly cost: number;
  readonly before?: Arrival;
  /** At the crossing before. */
  readonly wait: number;
}

export function descend(query: Query): PlanResult {
  const impatient = new Descent(query, SHORT_WAIT_ROADS * query.costs.road);
  const first = impatient.run();
  if (first.route || !impatient.hasRefusedToWait) return first;
  const second = new Descent(query, FOR_EVER).run();
  return { ...second, expanded: first.expanded + second.expanded };
}

/**
 * A crossing that it has been to is filled in, and never entered again. So a local minimum fills up until the descent
 * spills out of it, and the descent is stuck only when all that it can reach is full.
 */
class Descent {
  hasRefusedToWait: boolean = false;
  /** By crossing number. */
  private readonly filled = new Map<number, Arrival>();

  constructor(
    private readonly query: Query,
    private readonly longestWait: number,
  ) {}

  run(): PlanResult {
    const { network, from, to } = this.query;
    const toGo = ({ crossing }: Arrival): number => Math.hypot(crossing[0] - to[0], crossing[1] - to[1]);
    let lowest: Arrival = { ...from, cost: 0, wait: 0 };
    const trail = [lowest];
    for (let here = trail.at(-1); here; here = trail.at(-1)) {
      if (isSameCrossing(here.crossing, to)) return { route: routeTo(here), expanded: this.filled.size };
      if (toGo(here) < toGo(lowest)) lowest = here;
      const number = crossingNumber(network.grid, here.crossing);
      if (!this.filled.has(number)) {
        this.filled.set(number, here);
        this.query.onExpand?.(number);
      }
      const next = this.stepFrom(here);
      if (next) trail.push(this.soonest(next));
      else trail.pop();
    }
    return { expanded: this.filled.size, stuckAt: lowest.crossing };
  }

  private stepFrom(here: Arrival): Arrival | undefined {
    const { network, to, costs } = this.query;
    const steps = HEADINGS.flatMap((heading) =>
      this.filledAt(here.crossing, heading) ? [] : (this.drive(here, heading) ?? []),
    );
    if (steps.length < 2) return steps.at(0);
    const direction = directionAt(here.crossing, to, repulsionAt(here.crossing, network, this.carsNear(here)));
    const penaltyOf = ({ heading = 0, wait }: Arrival): number =>
      angleBetween(90 * heading, direction) +
      (DEGREES_A_WAIT * wait) / costs.road +
      // Without this, it would climb a diagonal as a staircase, with a turn at every crossing.
      (heading === here.heading ? 0 : (DEGREES_A_WAIT * costs.turn) / costs.road);
    return leastBy(steps, penaltyOf);
  }

  /** The robot need not drive the windings by which a minimum was filled: it comes from the best neighbour. */
  private soonest(step: Arrival): Arrival {
    return HEADINGS.reduce((best, heading) => {
      const before = this.filledAt(step.crossing, turned(heading, 2));
      const other = before && this.drive(before, heading);
      return other && other.cost < best.cost ? other : best;
    }, step);
  }

  private filledAt(crossing: Crossing, heading: Heading): Arrival | undefined {
    const { grid, roads } = this.query.network;
    const isJoined = roads[crossingNumber(grid, crossing)] & (1 << heading);
    return isJoined ? this.filled.get(crossingNumber(grid, neighbour(crossing, heading))) : undefined;
  }

  private drive(before: Arrival, heading: Heading): Arrival | undefined {
    const { network, costs } = this.query;
    const crossing = neighbour(before.crossing, heading);
    if (!mayDrive(network, [before.crossing, crossing])) return undefined;
    const turning = costs.turn * QUARTER_TURNS[(heading - (before.heading ?? heading)) & 3];
    const road = roadNumber(network.grid, [before.crossing, crossing]);
    const wait = this.waitFor(road, before.cost, turning + costs.exposed);
    if (wait === FOR_EVER) return undefined;
    if (wait <= this.longestWait)
      return { crossing, heading, before, wait, cost: before.cost + wait + turning + costs.road };
    this.hasRefusedToWait = true;
    return undefined;
  }

  private waitFor(road: number, cost: number, needed: number): number {
    const { closures, startMs = 0 } = this.query;
    const times = closures?.get(road);
    return times ? firstGap(times, startMs + cost, needed) - (startMs + cost) : 0;
  }

  /** The middles of the roads that are closed now, or will be before the robot is at its next crossing. */
  private carsNear({ crossing: [column, row], cost }: Arrival): Vector[] {
    const { network, closures, costs } = this.query;
    const cars: Vector[] = [];
    if (!closures?.size) return cars;
    for (let y = Math.max(0, row - REACH); y < Math.min(network.grid.rows, row + REACH); y++) {
      for (let x = Math.max(0, column - REACH); x < Math.min(network.grid.columns, column + REACH); x++) {
        const eastward = 2 * (y * network.grid.columns + x);
        if (this.waitFor(eastward, cost, costs.road) > 0) cars.push([x + 0.5, y]);
        if (this.waitFor(eastward + 1, cost, costs.road) > 0) cars.push([x, y + 0.5]);
      }
    }
    return cars;
  }
}

function routeTo(last: Arrival): Route {
  const arrivals: Arrival[] = [];
  for (let it: Arrival | undefined = last; it; it = it.before) arrivals.push(it);
  arrivals.reverse();
  return {
    crossings: arrivals.map(({ crossing }) => crossing),
    waits: arrivals.slice(1).map(({ wait }) => wait),
    cost: last.cost,
  };
}
