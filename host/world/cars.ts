// A world's cars, as the stays that they make on its roads.
import { addTo } from "../../common/add-to.js";
import { type Closure, type Closures, FOR_EVER } from "./closures.js";
import { type Grid, type Road, roadNumber } from "./grid.js";
import { findRoad, type RoadNetwork } from "./road-network.js";
import { at, WorldError } from "./schema/parts.js";
import type { WorldCar } from "./schema/world.js";

export interface Stay extends Closure {
  readonly road: Road;
  /** In percent of the road. */
  readonly along?: number;
  readonly shade: NonNullable<WorldCar["shade"]>;
}

const msOf = (seconds: number): number => Math.round(seconds * 1000);

export function staysOf(car: WorldCar, network: RoadNetwork): Stay[] {
  const { from = 0, until = FOR_EVER, along, moves = [], every, shade = "light" } = car;
  const stops = [
    { at: from, road: car.road, path: [] },
    ...moves.map((it, index) => ({ ...it, path: ["moves", index] })),
  ];
  if (every !== undefined && msOf(until) - msOf(from) > msOf(every)) {
    const latest = from + every;
    throw new WorldError(
      ["every"],
      `It comes again at ${latest} s, before it has left. Give it an until of up to ${latest}.`,
    );
  }
  return stops.map((stop, index) => {
    const next = stops.at(index + 1);
    const leaves = next?.at ?? until;
    if (msOf(leaves) <= msOf(stop.at)) {
      const message = `It leaves ${stop.road} at ${leaves} s, but comes only at ${stop.at} s. Put its times in order.`;
      throw new WorldError(next?.path ?? ["until"], message);
    }
    const road = at([...stop.path, "road"], () => findRoad(stop.road, network));
    return { road, along, shade, fromMs: msOf(stop.at), untilMs: msOf(leaves), everyMs: every && msOf(every) };
  });
}

export function closuresOf(grid: Grid, stays: readonly Stay[]): Closures {
  const closures = new Map<number, Closure[]>();
  for (const stay of stays) addTo(closures, roadNumber(grid, stay.road), stay);
  return closures;
}
