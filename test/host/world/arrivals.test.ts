import { expect, test } from "vitest";
import { fewestRoads } from "../../../host/planning/planners.js";
import { Simulator } from "../../../host/setup/simulator.js";
import { withArrivals } from "../../../host/world/arrivals.js";
import { roadName } from "../../../host/world/grid.js";
import { parseLot } from "../../../host/world/lot.js";

const drawn = (world, seed = 1) => withArrivals(parseLot(world), seed);
const endsOf = ({ rides }) => [...new Set(rides.flatMap(({ ride }) => [ride.from, ride.to]))].sort();

test("a seed gives the same rides and cars, after the listed ones, and neither changes the other", () => {
  const randomRides = { count: 5, meanGap: 20, boarding: 1 };
  const world = { rides: [{ from: "0,0", to: "1,1" }], randomRides, randomCars: { count: 4, meanGap: 30 } };
  const lot = drawn(world, 7);
  expect([lot.rides.length, lot.cars.length]).toEqual([6, 4]);
  expect(lot.rides.map(({ boardingMs }) => boardingMs)).toEqual([5000, 1000, 1000, 1000, 1000, 1000]);
  expect(drawn(world, 7)).toEqual(lot);
  expect(withArrivals(lot, 8)).toBe(lot);
  expect(drawn(world, 8).rides).not.toEqual(lot.rides);
  expect(drawn({ randomRides: { ...randomRides, count: 9 } }, 7).rides.slice(0, 5)).toEqual(lot.rides.slice(1));
  const { engine } = new Simulator({ lot: parseLot(world), seed: 7 });
  expect(engine.traffic.cars.map(({ stay }) => stay)).toEqual(lot.cars);
});

test("the gaps are exponential, with the given mean", () => {
  const { rides } = drawn({ randomRides: { count: 4000, meanGap: 10 } });
  const gaps = rides.slice(1).map(({ atMs }, index) => (atMs - rides[index].atMs) / 1000);
  expect(rides[0].atMs).toBe(0);
  expect(rides.at(-1).atMs / 1000 / gaps.length).toBeCloseTo(10, 0);
  expect(gaps.filter((gap) => gap > 10).length / gaps.length).toBeCloseTo(Math.exp(-1), 1);
  expect(rides.filter(({ ride }) => ride.from === ride.to)).toEqual([]);
});

test("cars stand on every road that there is, for a time in the range", () => {
  const { cars, roadCount } = drawn({ map: ["..@", "..."], randomCars: { count: 100, meanGap: 5, stay: [20, 60] } });
  const seconds = cars.map(({ fromMs, untilMs }) => (untilMs - fromMs) / 1000);
  expect(new Set(cars.map(({ road }) => roadName(road))).size).toBe(roadCount);
  expect([Math.round(Math.min(...seconds) / 10), Math.round(Math.max(...seconds) / 10)]).toEqual([2, 6]);
});

test("no ride leads to where a robot cannot come, or could not leave", () => {
  const lot = drawn({ map: [".....@."], oneWay: ["0,0:1,0", "3,0:4,0"], randomRides: { count: 60 } });
  expect(endsOf(lot)).toEqual(["1,0", "2,0", "3,0"]);
  const islands = drawn({ map: ["..@.."], robots: [{}, { start: "4,0,W" }], randomRides: { count: 60 } });
  expect(endsOf(islands)).toEqual(["0,0", "1,0", "3,0", "4,0"]);
  expect(islands.rides.map(({ from, to }) => fewestRoads(islands, from, to))).toEqual(Array(60).fill(1));
});

test("rides keep to the ends that are named", () => {
  const world = { places: { gate: "0,0", shop: "3,2" }, randomRides: { count: 30, between: ["gate", "shop", "1,1"] } };
  expect(endsOf(drawn(world))).toEqual(["1,1", "gate", "shop"]);
});

test.each([
  [{ randomRides: {} }, "A count of rides cannot be left out"],
  [{ randomRides: { count: 2, between: ["0,0", "0, 0"] } }, "two different ends"],
  [{ randomRides: { count: 2, between: ["0,0", "shop"] } }, "An end of random rides"],
  [{ map: ["..@."], randomRides: { count: 2, between: ["0,0", "1,0", "3,0"] } }, "No robot can drive between 3,0"],
  [{ map: [".."], oneWay: ["0,0:1,0"], randomRides: { count: 1 } }, "to and fro"],
  [{ randomRides: { count: 5000, meanGap: 60 } }, "more than a day"],
  [{ map: [".@."], randomCars: { count: 1 } }, "no road for a car"],
  [{ randomCars: { count: 1, stay: [60, 20] } }, "Swap the two"],
])("%j is refused", (world, message) => expect(() => parseLot(world)).toThrow(message));
