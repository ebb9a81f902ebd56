// Checks a world's random rides and cars, and finds the crossings between which such rides can be driven.
import { COLUMN_STEPS, crossingNumber, HEADINGS, parseCrossing, ROW_STEPS, turned } from "./grid.js";
import type { Lot } from "./lot.js";
import { obstructedRoads, withoutRoads } from "./obstructed-roads.js";
import type { RoadNetwork } from "./road-network.js";
import type { RandomCars, RandomRides, WorldArrivals } from "./schema/arrivals.js";
import { at, WorldError } from "./schema/parts.js";

export interface RidePlan extends RandomRides {
  /** Sets of crossings, by number. A robot can come to each set, and then drive between any two in it, for ever. */
  readonly areas: readonly (readonly number[])[];
  /** By crossing number, as `between` has them. */
  readonly names: ReadonlyMap<number, string>;
}

export interface Arrivals {
  readonly rides?: RidePlan;
  readonly cars?: RandomCars;
}

export function arrivalsOf({ randomRides, randomCars }: WorldArrivals, lot: Lot): Arrivals | undefined {
  if (!randomRides && !randomCars) return undefined;
  if (randomCars && lot.roadCount === 0)
    throw new WorldError(["randomCars"], "The lot has no road for a car. Leave out randomCars.");
  return { rides: randomRides && at(["randomRides"], () => planRides(randomRides, lot)), cars: randomCars };
}

function planRides(rides: RandomRides, lot: Lot): RidePlan {
  const { grid, places } = lot;
  const { between = [] } = rides;
  const named = between.map((text, index) =>
    at(["between", index], () => crossingNumber(grid, parseCrossing(text, grid, places)), "An end of random rides: "),
  );
  const names = new Map(named.map((number, index) => [number, between[index]]));
  if (rides.between && names.size < 2)
    throw new WorldError(["between"], "A ride needs two different ends. Name more, or leave out between.");
  const ends = [...(rides.between ? names : lot.walls).keys()];
  const network = withoutRoads(lot, obstructedRoads(lot));
  const areas: number[][] = [];
  const served = new Set<number>();
  for (const start of new Set(lot.robots.map((robot) => crossingNumber(grid, robot.start.crossing)))) {
    const area = served.has(start) ? [] : largestArea(network, start, ends);
    if (area.length < 2 || served.has(area[0])) continue;
    areas.push(area);
    for (const end of area) served.add(end);
  }
  const stray = named.findIndex((number) => !served.has(number));
  if (stray >= 0)
    throw new WorldError(
      ["between", stray],
      `No robot can drive between ${between[stray]} and the other ends of random rides, in both directions. Leave it out, or add roads.`,
    );
  if (areas.length === 0)
    throw new WorldError([], "No robot can drive to and fro between two crossings. Add roads, or list the rides.");
  return { ...rides, areas, names };
}

/** The most of `ends` that can be reached from `start`, and each from every other: a strongly connected component. */
function largestArea(network: RoadNetwork, start: number, ends: readonly number[]): number[] {
  const isReached = flood(network, start, "from");
  let left = ends.filter((end) => isReached[end]);
  let largest: number[] = [];
  while (left.length > largest.length) {
    const from = flood(network, left[0], "from");
    const to = flood(network, left[0], "to");
    const area = left.filter((end) => from[end] && to[end]);
    left = left.filter((end) => !(from[end] && to[end]));
    if (area.length > largest.length) largest = area;
  }
  return largest;
}

/** By crossing number, 1 where there is a way from `origin`, or to it. */
function flood({ grid, roads, exits }: RoadNetwork, origin: number, way: "from" | "to"): Uint8Array {
  const isFound = new Uint8Array(roads.length);
  isFound[origin] = 1;
  const found = [origin];
  for (const here of found) {
    for (const heading of HEADINGS) {
      const next = here + COLUMN_STEPS[heading] + ROW_STEPS[heading] * grid.columns;
      if (!(roads[here] & (1 << heading)) || isFound[next]) continue;
      const mayDrive = way === "from" ? exits[here] & (1 << heading) : exits[next] & (1 << turned(heading, 2));
      if (!mayDrive) continue;
      isFound[next] = 1;
      found.push(next);
    }
  }
  return isFound;
}
