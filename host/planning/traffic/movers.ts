// The vehicles of a query as the searches need them: with numbered crossings, and only the roads that each may take.
import { ALWAYS, FOR_EVER, firstGap } from "../../world/closures.js";
import { crossingNumber } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { QUARTER_TURNS } from "../planner.js";
import { PLANNERS } from "../planners.js";
import { beside, NONE, roadsFrom, roadsTo, type Ways, withoutEntries, type Zones, zonesOf } from "./reach.js";
import type { Visit } from "./timetable.js";
import type { TrafficQuery, TrafficVehicle } from "./traffic-planner.js";

export interface Mover extends Ways {
  /** Its place in the query. */
  readonly index: number;
  readonly vehicle: TrafficVehicle;
  readonly start: Visit;
  /** None if it has none, or could not reach it even alone. */
  readonly goal?: Goal;
}

export interface Goal {
  readonly crossing: number;
  /** By crossing. */
  readonly roadsToGo: Int32Array;
  /** When it could be there if it were alone, but only if it would then wait long for a car. */
  readonly heldUntilMs?: number;
}

/** A wait is long from the time of this many roads. */
const LONG_WAIT_ROADS = 4;

/** With `leavesDepots`, an idle vehicle may leave a zone with no goals for one with some, though that is smaller. */
export function moversOf({ network, vehicles, closed }: TrafficQuery, leavesDepots: boolean = false): Mover[] {
  const { grid } = network;
  const closedNumbers = closed.map((crossing) => crossingNumber(grid, crossing));
  const open = withoutEntries(network, closedNumbers);
  const goals = vehicles.flatMap(({ goal }) => (goal ? [crossingNumber(grid, goal)] : []));
  const lotZones = hasOneWay(network) ? zonesOf(network) : undefined;
  const openZones = lotZones && closed.length > 0 ? zonesOf(open) : undefined;
  const isDepot = (crossing: number): boolean =>
    goals.every((it) => lotZones?.zoneOf[it] !== lotZones?.zoneOf[crossing]);

  return vehicles.map((vehicle, index) => {
    const { readyMs } = vehicle;
    const crossing = crossingNumber(grid, vehicle.start.crossing);
    const start: Visit = { crossing, heading: vehicle.start.heading, enterMs: -FOR_EVER, arriveMs: readyMs, readyMs };
    const ways = withoutShutRoads(open, vehicle);
    const goal = goalOf({ ...network, ...ways }, vehicle);
    const traps: number[][] = [];
    if (lotZones)
      traps.push(trapsOf(network, goal?.crossing ?? homeOf(network, lotZones, crossing, goals, leavesDepots)));
    if (openZones) {
      const home = goal?.crossing ?? homeOf(open, openZones, crossing, goals, leavesDepots && isDepot(crossing));
      // Where the closed crossings leave no round to drive, there is nothing to lose.
      if (openZones.sizes[openZones.zoneOf[home]] > 1) traps.push(trapsOf(open, home));
    }
    return { ...withoutEntries(ways, traps.flat()), index, vehicle, start, goal };
  });
}

export function hasOneWay({ exits, roads }: RoadNetwork): boolean {
  return exits.some((it, crossing) => it !== roads[crossing]);
}

/** The visit after `from`, setting off as soon as it can from `soonestMs` on. Its times may be `FOR_EVER`. */
export function driveOn({ grid, vehicle }: Mover, from: Visit, heading: number, soonestMs: number): Visit {
  const { costs, closures } = vehicle;
  const crossing = beside(grid, from.crossing, heading);
  const turningMs = costs.turn * QUARTER_TURNS[(heading - from.heading) & 3];
  const times = closures.size > 0 ? closures.get(2 * Math.min(from.crossing, crossing) + (heading & 1)) : undefined;
  const freeMs = Math.max(from.readyMs, soonestMs);
  const enterMs = times ? firstGap(times, freeMs, turningMs + costs.exposed) : freeMs;
  const arriveMs = enterMs + turningMs + costs.road;
  return { crossing, heading, enterMs, arriveMs, readyMs: arriveMs };
}

function goalOf(network: RoadNetwork, { start, goal, readyMs, costs, closures }: TrafficVehicle): Goal | undefined {
  if (!goal) return undefined;
  const crossing = crossingNumber(network.grid, goal);
  const roadsToGo = roadsTo(network, [crossing]);
  if (roadsToGo[crossingNumber(network.grid, start.crossing)] === NONE) return undefined;
  if ([...closures.values()].flat().every((it) => it === ALWAYS)) return { crossing, roadsToGo };
  const { route } = PLANNERS.timed.plan({ network, from: start, to: goal, costs, closures, startMs: readyMs });
  if (!route) return undefined;
  const waitsLong = route.waits.some((ms) => ms > LONG_WAIT_ROADS * costs.road);
  return { crossing, roadsToGo, heldUntilMs: waitsLong ? readyMs + route.cost : undefined };
}

function withoutShutRoads({ grid, exits }: Ways, { closures, readyMs, costs }: TrafficVehicle): Ways {
  const left = exits.slice();
  for (const [road, times] of closures) {
    if (firstGap(times, readyMs, costs.exposed) < FOR_EVER) continue;
    const heading = road & 1;
    left[road >> 1] &= ~(1 << heading);
    left[beside(grid, road >> 1, heading)] &= ~(1 << (heading ^ 2));
  }
  return { grid, exits: left };
}

/**
 * A crossing that an idle vehicle must be able to come back to. That is its own, unless it stands on a way in to a
 * zone that is no smaller. Of those, one with a goal in it comes first, and then the largest.
 */
function homeOf(
  ways: Ways,
  { zoneOf, sizes }: Zones,
  start: number,
  goals: readonly number[],
  takesSmaller: boolean,
): number {
  const roads = roadsFrom(ways, start);
  const sizeAt = (crossing: number): number => sizes[zoneOf[crossing]];
  const isFit = (goal: number): boolean =>
    roads[goal] !== NONE && sizeAt(goal) >= Math.max(2, takesSmaller ? 0 : sizeAt(start));
  const busy = goals.filter(isFit);
  if (busy.length > 0) return busy.find((goal) => zoneOf[goal] === zoneOf[start]) ?? busy[0];
  return roads.reduce((home, count, it) => (count !== NONE && sizeAt(it) > sizeAt(home) ? it : home), start);
}

function trapsOf(ways: Ways, home: number): number[] {
  const roads = roadsTo(ways, [home]);
  const traps: number[] = [];
  for (let crossing = 0; crossing < roads.length; crossing++) if (roads[crossing] === NONE) traps.push(crossing);
  return traps;
}
