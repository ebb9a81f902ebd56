import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { costsOf } from "../../../host/planning/costs.js";
import { itineraryOf } from "../../../host/planning/itinerary.js";
import { PLANNERS } from "../../../host/planning/planners.js";
import { closuresOf } from "../../../host/world/cars.js";
import { firstGap } from "../../../host/world/closures.js";
import { roadNumber } from "../../../host/world/grid.js";
import { parseLot } from "../../../host/world/lot.js";
import { roadsOf } from "../../support/random-trip.js";

const TIMED = ["timed", "timed-dijkstra"];
/** East, north, west and south. */
const STEPS = ["1,0", "0,1", "-1,0", "0,-1"];
/** Later than any arrival in the random cases. */
const HORIZON = 250;

/** Times are small whole numbers. `ways` has each road once for each direction in which it may be driven. */
function randomCase(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const grid = { columns: 2 + below(3), rows: 1 + below(3) };
  const [missing, oneWay, ways, closures] = [[], [], [], new Map()];
  const closure = () => {
    const [fromMs, length] = [below(20), below(12) === 0 ? Infinity : 1 + below(12)];
    return {
      fromMs,
      untilMs: fromMs + length,
      everyMs: length < Infinity && below(2) ? length + below(12) : undefined,
    };
  };
  for (const names of roadsOf(grid)) {
    const ends = names.map((name) => name.split(",").map(Number));
    const [kind, road] = [below(12), below(2) ? ends : ends.toReversed()];
    if (kind < 2) [missing, oneWay][kind].push(road.join(":"));
    if (kind === 0) continue;
    const times = Array.from({ length: below(3) }, closure);
    if (times.length > 0) closures.set(roadNumber(grid, road), times);
    for (const [from, to] of kind === 1 ? [road] : [road, road.toReversed()])
      ways.push({
        from: `${from}`,
        to: `${to}`,
        heading: STEPS.indexOf(`${to[0] - from[0]},${to[1] - from[1]}`),
        times,
      });
  }
  const [crossing, to] = [0, 1].map(() => [below(grid.columns), below(grid.rows)]);
  const road = 1 + below(4);
  const costs = { road, turn: below(3), exposed: 1 + below(road) };
  const from = { crossing, heading: [0, 1, 2, 3, undefined][below(5)] };
  const network = parseLot({ grid, missing, oneWay });
  return { ways, query: { network, from, to, costs, closures, startMs: below(10) } };
}

/** When the robot is at the way's end if it sets out now, or nothing if the road is closed while it needs it. */
function drive(way, heading, now, costs) {
  const turning = costs.turn * [0, 1, 2, 1][(way.heading - (heading ?? way.heading) + 4) % 4];
  for (let time = now; time < now + turning + costs.exposed; time++) {
    const covers = ({ fromMs, untilMs, everyMs = Infinity }) =>
      time >= fromMs && (time - fromMs) % everyMs < untilMs - fromMs;
    if (way.times.some(covers)) return undefined;
  }
  return now + turning + costs.road;
}

/** Keeps every place where the robot can be at every moment, and tries waiting and each road from each. */
function soonest(ways, { from, to, costs, startMs }) {
  const places = Array.from({ length: HORIZON }, () => new Map());
  const put = (time, at, heading) => places[time]?.set(`${at} ${heading}`, { at, heading });
  put(startMs, `${from.crossing}`, from.heading);
  for (let now = startMs; now < HORIZON; now++) {
    for (const { at, heading } of places[now].values()) {
      if (at === `${to}`) return now - startMs;
      put(now + 1, at, heading);
      for (const way of ways) if (way.from === at) put(drive(way, heading, now, costs), way.to, way.heading);
    }
  }
  return undefined;
}

function replay({ crossings, waits }, ways, { from, costs, startMs }) {
  let [now, heading] = [startMs, from.heading];
  for (const [index, wait] of waits.entries()) {
    const way = ways.find((it) => it.from === `${crossings[index]}` && it.to === `${crossings[index + 1]}`);
    [now, heading] = [drive(way, heading, now + wait, costs), way.heading];
  }
  return now - startMs;
}

test("on small lots, both timed planners arrive as soon as brute force over time, by a route that can be driven", () => {
  const seen = { noWay: 0, waits: 0 };
  for (let seed = 1; seed <= 600; seed++) {
    const { ways, query } = randomCase(seed);
    const best = soonest(ways, query);
    if (best === undefined) seen.noWay++;
    for (const name of TIMED) {
      const { route } = PLANNERS[name].plan(query);
      expect(route?.cost, `${name}, seed ${seed}`).toBe(best);
      if (!route) continue;
      expect([route.crossings[0], route.crossings.at(-1)]).toEqual([query.from.crossing, query.to]);
      expect(replay(route, ways, query), `${name}, seed ${seed}`).toBe(best);
      expect(itineraryOf(route, query).closedRoad).toBeUndefined();
      if (route.waits.some((wait) => wait > 0)) seen.waits++;
    }
  }
  expect(Math.min(seen.noWay, seen.waits)).toBeGreaterThan(50);
});

test("with no closures, A* and Dijkstra count turns as brute force does", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { ways, query } = randomCase(seed);
    const best = soonest(
      ways.map((way) => ({ ...way, times: [] })),
      query,
    );
    for (const name of ["astar", "dijkstra"])
      expect(PLANNERS[name].plan({ ...query, closures: undefined }).route?.cost, `${name}, seed ${seed}`).toBe(best);
  }
});

function queryWith(car) {
  const lot = parseLot({ cars: [car] });
  const closures = closuresOf(lot.grid, lot.cars);
  return { network: lot, from: lot.robots[0].start, to: [2, 0], costs: costsOf(lot), closures };
}

test.each(TIMED)("%s waits for a car that leaves soon, and drives round one that stays longer", (name) => {
  const routeIf = (until) => PLANNERS[name].plan(queryWith({ road: "1,0:2,0", until })).route;
  expect(routeIf(6)).toMatchObject({ waits: [0, 1800], cost: 10_200 });
  expect(routeIf(60)).toMatchObject({ waits: [0, 0, 0, 0], cost: 19_200 });
});

test("a planner that knows no time heeds only the cars that are there as it sets out", () => {
  const query = queryWith({ road: "1,0:2,0", from: 3, until: 6 });
  expect(itineraryOf(PLANNERS.astar.plan(query).route, query).closedRoad.join(":")).toBe("1,0:2,0");
  const roadsAt = (startMs) => PLANNERS.astar.plan({ ...query, startMs }).route.waits.length;
  expect([2999, 3000, 5999, 6000].map(roadsAt)).toEqual([2, 4, 4, 2]);
});

test("a gap that is too short is no gap", () => {
  const closures = [{ fromMs: 0, untilMs: 7, everyMs: 10 }];
  expect([3, 4].map((needed) => firstGap(closures, 8, needed))).toEqual([17, Infinity]);
});
