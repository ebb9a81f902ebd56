// Draws a lot's random rides and cars from a seed. From there on they are like the listed ones.
import { diceFor, type Random } from "../../common/random.js";
import type { RidePlan } from "./arrival-plan.js";
import { staysOf } from "./cars.js";
import { crossingOf, HEADINGS, neighbour, type Road, roadName } from "./grid.js";
import { type Lot, parseRide } from "./lot.js";
import { hasRoad } from "./road-network.js";
import type { RandomArrivals, RandomCars } from "./schema/arrivals.js";
import { MAX_SECONDS, type Ride, type WorldCar } from "./schema/world.js";

const STAY_SECONDS = 30;

/** A lot that has had its arrivals added stays as it is. Rides and cars have dice of their own. */
export function withArrivals(lot: Lot, seed: number = 1): Lot {
  if (!lot.arrivals) return lot;
  const { arrivals } = lot;
  const rides = arrivals.rides ? drawRides(arrivals.rides, lot, diceFor(seed, "rides")) : [];
  const cars = arrivals.cars ? drawCars(arrivals.cars, lot, diceFor(seed, "cars")) : [];
  return {
    ...lot,
    rides: [...lot.rides, ...rides.map((ride) => parseRide(ride, lot))],
    cars: [...lot.cars, ...cars.flatMap((car) => staysOf(car, lot))],
    arrivals: undefined,
  };
}

const below = (limit: number, random: Random): number => Math.floor(random() * limit);
const inTenths = (seconds: number): number => Math.round(10 * seconds) / 10;

/** `draw` is given each one's time, in seconds. A higher count leaves the earlier ones as they are. */
function arriving<Item>({ count, meanGap = 0 }: RandomArrivals, random: Random, draw: (at: number) => Item): Item[] {
  let seconds = 0;
  return Array.from({ length: count }, () => {
    const item = draw(Math.min(inTenths(seconds), MAX_SECONDS));
    seconds -= meanGap * Math.log(1 - random());
    return item;
  });
}

function drawRides(plan: RidePlan, { grid }: Lot, random: Random): Ride[] {
  const { areas, names, boarding } = plan;
  const nameOf = (number: number): string => names.get(number) ?? `${crossingOf(grid, number)}`;
  const endCount = areas.reduce((sum, area) => sum + area.length, 0);
  return arriving(plan, random, (at) => {
    let from = below(endCount, random);
    let index = 0;
    while (from >= areas[index].length) from -= areas[index++].length;
    const area = areas[index];
    const to = (from + 1 + below(area.length - 1, random)) % area.length;
    return { from: nameOf(area[from]), to: nameOf(area[to]), at, ...(boarding !== undefined && { boarding }) };
  });
}

function drawCars(plan: RandomCars, lot: Lot, random: Random): WorldCar[] {
  const { stay = STAY_SECONDS } = plan;
  const [least, most] = typeof stay === "number" ? [stay, stay] : stay;
  return arriving(plan, random, (from) => ({
    road: roadName(drawRoad(lot, random)),
    from,
    until: from + inTenths(least + (most - least) * random()),
  }));
}

function drawRoad(lot: Lot, random: Random): Road {
  for (;;) {
    const from = crossingOf(lot.grid, below(lot.roads.length, random));
    const road: Road = [from, neighbour(from, HEADINGS[below(HEADINGS.length, random)])];
    if (hasRoad(lot, road)) return road;
  }
}
