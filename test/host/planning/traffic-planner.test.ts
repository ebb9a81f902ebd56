import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { moversOf } from "../../../host/planning/traffic/movers.js";
import { reservingPlanner } from "../../../host/planning/traffic/reserving-planner.js";
import { checkServable } from "../../../host/planning/traffic/servable.js";
import { shuntThrough } from "../../../host/planning/traffic/shunting.js";
import { ALWAYS } from "../../../host/world/closures.js";
import { neighbour, roadNumber } from "../../../host/world/grid.js";
import { gridOfMap, mayDrive, networkOf } from "../../../host/world/road-network.js";
import { judgeRoutes, queryOf } from "../../support/timed-routes.js";
import {
  canGetThrough,
  crossingsOf,
  pick,
  pickDistinct,
  randomNetwork,
  reachable,
} from "../../support/traffic-lots.js";

const JAMS = Number(process.env.RCXC_TRAFFIC_SEEDS ?? 10);

const at = (text) => text.split(",").map(Number);
const all = (text) => text.split(" ").map(at);
const lotOf = (map, oneWay = []) => networkOf(gridOfMap(map), { map, oneWay });
/** Such as `0,0>2,0`, or `0,0` for a vehicle with no goal. */
const trip = (text, rest = {}) => {
  const [from, to] = text.split(">").map(at);
  return { from, to, ...rest };
};

function plan(network, rows, closed = []) {
  const query = queryOf(network, rows, closed);
  const routes = reservingPlanner.plan(query);
  const { faults, arrivalsMs } = judgeRoutes(query, routes);
  expect(faults).toEqual([]);
  return { routes, arrivalsMs, arrives: arrivalsMs.map(Number.isFinite) };
}

/** A few vehicles and a goal, all in one zone of a small lot with few roads. */
function jam(seed) {
  const random = seededRandom(seed);
  for (;;) {
    const network = randomNetwork(random, { columns: 4, rows: 3 }, 0.25, seed % 2 ? 0.3 : 0);
    const goal = pick(random, crossingsOf(network));
    const zone = [...reachable(network, goal).values()];
    const count = 2 + Math.floor(random() * 4);
    if (zone.length > count && zone.every((it) => reachable(network, it).has(`${goal}`))) {
      const starts = pickDistinct(random, zone, count);
      if (`${starts[0]}` !== `${goal}`) return { network, starts, goal };
    }
  }
}

describe("the reserving planner", () => {
  test("takes a lone vehicle by the way with the fewest turns, and leaves a bystander alone", () => {
    const { routes, arrivalsMs } = plan(lotOf(["...", "...", "..."]), [trip("0,0>2,2"), trip("0,2")]);
    expect(arrivalsMs[0]).toBe(4 * 4200 + 800);
    expect(routes[1].crossings).toEqual([[0, 2]]);
  });

  test("lets two pass in a corridor with one bay", () => {
    expect(plan(lotOf(["@@.@@", "....."]), [trip("0,0>4,0"), trip("4,0>0,0")]).arrives).toEqual([true, true]);
  });

  test("brings idle vehicles out of a dead end", () => {
    const lot = lotOf(["..@@@@", "......", "..@@@@"]);
    expect(plan(lot, [trip("2,1>5,1"), trip("3,1"), trip("4,1"), trip("5,1")]).arrives[0]).toBe(true);
  });

  test("gives one goal to several in turn", () => {
    const rows = ["0,0", "2,0", "0,2"].map((from) => trip(`${from}>1,1`, { standMs: 5000 }));
    expect(plan(lotOf(["...", "...", "..."]), rows).arrives).toEqual([true, true, true]);
  });

  test("waits for a road that opens, as long as it is exposed on it", () => {
    const lot = lotOf(["..."]);
    const closures = new Map([[roadNumber(lot.grid, all("1,0 2,0")), [{ fromMs: 6000, untilMs: 9000 }]]]);
    expect(plan(lot, [trip("0,0>2,0", { closures })]).routes[0].departuresMs).toEqual([0, 9000]);
  });

  test.each([
    ["for good", ALWAYS],
    ["for ten minutes", { fromMs: 0, untilMs: 600_000 }],
  ])("lets no goal that is shut off %s hold up the others", (_, closure) => {
    const lot = lotOf(["@.@.@", "....."]);
    const closures = new Map([[roadNumber(lot.grid, all("3,0 4,0")), [closure]]]);
    const { arrivalsMs } = plan(lot, [trip("2,0>4,0", { closures }), trip("0,0>3,1", { closures })]);
    expect(arrivalsMs[0]).toBeGreaterThan(600_000);
    expect(arrivalsMs[1]).toBeLessThan(60_000);
  });

  test("takes the shortest ways to a long wait in a large lot", () => {
    const lot = networkOf({ columns: 30, rows: 30 });
    const roads = ["28,29 29,29", "29,28 29,29"].map((road) => roadNumber(lot.grid, all(road)));
    const closures = new Map(roads.map((road) => [road, [{ fromMs: 0, untilMs: 3_000_000 }]]));
    const { routes, arrivalsMs } = plan(lot, [trip("0,0>29,29", { closures }), trip("20,0>29,29", { closures })]);
    expect(routes.map(({ goalIndex }) => goalIndex)).toEqual([58, 38]);
    expect(Math.min(...arrivalsMs)).toBeGreaterThan(3_000_000);
    expect(Math.max(...arrivalsMs)).toBeLessThan(3_060_000);
  });

  test("keeps off closed crossings, but leaves one", () => {
    const { routes } = plan(lotOf(["...", "..."]), [trip("0,0>2,0")], all("0,0 1,0"));
    expect(routes[0].crossings).toEqual(all("0,0 0,1 1,1 2,1 2,0"));
  });

  test("sends no idle vehicle down a one-way dead end", () => {
    const lot = lotOf(["@.@@.", "....."], ["1,0:1,1"]);
    const { routes, arrives } = plan(lot, [trip("0,0>3,0"), trip("1,0")]);
    expect(arrives[0]).toBe(true);
    expect(routes[1].crossings.at(-1)).toEqual([4, 0]);
  });

  test("moves an idle vehicle on from a one-way entry", () => {
    const lot = lotOf(["@@..", "...."], ["0,0:1,0", "1,0:2,0"]);
    expect(plan(lot, [trip("0,0>3,1"), trip("1,0")]).arrives[0]).toBe(true);
  });

  test("sends an idle vehicle out of a depot for good only if nothing else will do", () => {
    const rows = [trip("0,0>6,1"), trip("1,0")];
    const narrow = plan(lotOf(["@@@@@..", "......."], ["4,0:5,0"]), rows);
    expect(narrow.arrives[0]).toBe(true);
    const withBay = plan(lotOf(["@.@@@..", "......."], ["4,0:5,0"]), [trip("0,0>6,1"), trip("4,0")]);
    expect(withBay.arrives[0]).toBe(true);
    expect(withBay.routes[1].crossings.at(-1)[0]).toBeLessThan(5);
  });

  test("gets through a jam whenever anything could, as does shunting alone", () => {
    const answers = new Set();
    for (let seed = 0; seed < JAMS; seed++) {
      const { network, starts, goal } = jam(seed);
      const rows = starts.map((from, index) => ({ from, to: index === 0 ? goal : undefined }));
      const isPossible = canGetThrough(network, starts, goal);
      answers.add(isPossible);
      expect(plan(network, rows).arrives[0], `seed ${seed}`).toBe(isPossible);

      const movers = moversOf(queryOf(network, rows));
      const crossings = movers.map(({ start }) => start.crossing);
      const moves = shuntThrough(movers, crossings, movers[0], movers[0].goal, { spent: 0 });
      for (const { vehicle, heading } of moves ?? []) {
        const to = neighbour(starts[vehicle], heading);
        if (!mayDrive(network, [starts[vehicle], to]) || starts.some((it) => `${it}` === `${to}`))
          expect.fail(`seed ${seed}`);
        starts[vehicle] = to;
      }
      expect(`${starts[0]}` === `${goal}`, `seed ${seed}`).toBe(isPossible);
    }
    expect(answers.size).toBe(2);
  });
});

describe("checkServable", () => {
  test.each([
    [["..."], [], "0,0 0,0", "2,0", /Two robots start at 0,0\. Give each/],
    [
      ["....."],
      [],
      "0,0 4,0",
      "1,0 3,0 4,0",
      /robot at 0,0 has no room to pass the others on its way to 4,0\. Use fewer/,
    ],
    [["..", ".."], [], "0,0 0,1 1,0 1,1", "0,0 1,1", /no room to pass/],
    [["..."], ["1,0:2,0"], "0,0", "0,0 2,0", /gone to 2,0 would have no way from there to 0,0/],
    [["..."], ["1,0:2,0"], "2,0", "0,0 1,0", /robot at 2,0 has no way to 0,0/],
    [["...."], ["0,0:1,0", "1,0:2,0"], "0,0 1,0 2,0", "2,0 3,0", /3 robots have no room to pass on the 2 crossings/],
    [[".@."], [], "0,0", "2,0", /No road leads from any robot to 2,0/],
  ])("refuses %j with one-way %j, starts %s and stops %s", (map, oneWay, starts, stops, reason) => {
    expect(() => checkServable(lotOf(map, oneWay), all(starts), all(stops))).toThrow(reason);
  });

  test.each([
    [["..@.."], [], "0,0 3,0", "0,0 1,0 3,0 4,0"],
    [["@.@", "..."], [], "0,0 2,0", "0,0 2,0 1,1"],
    [["..", ".."], ["0,0:1,0", "1,0:1,1", "1,1:0,1", "0,1:0,0"], "0,0 1,0 1,1", "0,0 1,1"],
    [["@@..", "...."], ["0,0:1,0", "1,0:2,0"], "0,0 1,0", "2,0 3,1"],
  ])("accepts %j with one-way %j, starts %s and stops %s", (map, oneWay, starts, stops) => {
    expect(() => checkServable(lotOf(map, oneWay), all(starts), all(stops))).not.toThrow();
  });

  test("agrees with a search of every layout", () => {
    for (let seed = 0; seed < JAMS; seed++) {
      const { network, starts, goal } = jam(seed);
      const check = expect(() => checkServable(network, starts, [goal]), `seed ${seed}`);
      const canServe = (start, index) => canGetThrough(network, [start, ...starts.toSpliced(index, 1)], goal);
      if (starts.every(canServe)) check.not.toThrow();
      else check.toThrow(/no room to pass/);
    }
  });
});
