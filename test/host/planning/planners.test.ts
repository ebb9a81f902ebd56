import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { costsOf, ROADS_ONLY } from "../../../host/planning/costs.js";
import { Frontier } from "../../../host/planning/frontier.js";
import { adaptiveWeight, PLANNER_NAMES, PLANNERS, plannerNamed } from "../../../host/planning/planners.js";
import { closuresOf } from "../../../host/world/cars.js";
import { parseLot } from "../../../host/world/lot.js";
import { randomMap, stepsFrom } from "../../support/lots.js";

function queryIn(world, to, from = { crossing: [0, 0] }) {
  const lot = parseLot(world);
  return { network: lot, from, to, costs: costsOf(lot), closures: closuresOf(lot.grid, lot.cars) };
}
const routeBy = (name, query) => PLANNERS[name].plan(query).route?.crossings.join(" ");

test("on random maps, each planner finds a way whenever there is one, and is as short as it promises", () => {
  const random = seededRandom(1);
  const seen = { noWay: 0, longer: 0 };
  for (let seed = 1; seed <= 300; seed++) {
    const side = 3 + (seed % 40);
    const map = randomMap(side, 0.3, seed);
    const open = map.flatMap((line, y) => [...line].flatMap((sign, x) => (sign === "." ? [[x, side - 1 - y]] : [])));
    const [from, to] = [0, 1].map(() => open[Math.floor(random() * open.length)]);
    const query = { network: parseLot({ map }), from: { crossing: from }, to, costs: ROADS_ONLY };
    const shortest = stepsFrom(map, from)(to);
    if (shortest < 0) seen.noWay++;
    for (const name of PLANNER_NAMES) {
      const { route } = PLANNERS[name].plan(query);
      expect(route !== undefined, `${name}, seed ${seed}`).toBe(shortest >= 0);
      if (!route) continue;
      const { crossings, cost } = route;
      const isStep = ([x, y], index) =>
        map[side - 1 - y][x] === "." && Math.abs(x - crossings[index][0]) + Math.abs(y - crossings[index][1]) === 1;
      expect([crossings[0], crossings.at(-1), crossings.length - 1]).toEqual([from, to, cost]);
      expect(crossings.slice(1).every(isStep)).toBe(true);
      const slack = { "best-first": side ** 2, field: side ** 2, adaptive: adaptiveWeight(query) }[name] ?? 1;
      expect(cost, `${name}, seed ${seed}`).toBeLessThanOrEqual(slack * shortest);
      if (cost > shortest) seen.longer++;
    }
  }
  expect(Math.min(seen.noWay, seen.longer)).toBeGreaterThan(20);
});

test("of equally long routes, the one with the fewest turns wins", () => {
  expect(routeBy("astar", queryIn({}, [3, 2], { crossing: [0, 0], heading: 1 }))).toBe("0,0 0,1 0,2 1,2 2,2 3,2");
  expect(routeBy("astar", queryIn({}, [3, 2], { crossing: [0, 0], heading: 0 }))).toBe("0,0 1,0 2,0 3,0 3,1 3,2");
});

test("in an open lot, A* expands only its route, and Dijkstra all but the goal", () => {
  const query = { ...queryIn({ grid: { columns: 60, rows: 60 } }, [59, 59]), costs: ROADS_ONLY };
  expect(["astar", "dijkstra"].map((name) => PLANNERS[name].plan(query).expanded)).toEqual([118, 3599]);
});

test.each(PLANNER_NAMES)("%s keeps off missing roads, and to the way of one-way roads", (name) => {
  const grid = { columns: 2, rows: 2 };
  expect(routeBy(name, queryIn({ grid, missing: ["1,0:0,0"] }, [1, 0]))).toBe("0,0 0,1 1,1 1,0");
  expect(routeBy(name, queryIn({ grid, oneWay: ["1,0:0,0"] }, [1, 0]))).toBe("0,0 0,1 1,1 1,0");
  expect(routeBy(name, queryIn({ grid, oneWay: ["0,0:1,0"] }, [1, 0]))).toBe("0,0 1,0");
});

test("adaptive's weight rises from 1 to 2 with the share of roads that are blocked, missing or walled up", () => {
  const roads = ["0,0:1,0", "0,0:0,1", "1,0:1,1", "0,1:1,1"];
  const weightIn = (world) => adaptiveWeight(queryIn({ grid: { columns: 2, rows: 2 }, ...world }, [0, 0]));
  const carsOn = (count) => roads.slice(0, count).map((road) => ({ road }));
  expect([0, 1, 2, 4].map((count) => weightIn({ cars: carsOn(count) }))).toEqual([1, 1.25, 1.5, 2]);
  expect(weightIn({ cars: carsOn(1), missing: roads.slice(2) })).toBe(1.75);
  expect(weightIn({ map: [".@", ".."] })).toBe(1.5);
  expect(weightIn({ grid: { columns: 1, rows: 1 } })).toBe(1);
});

test("among walls, adaptive expands fewer nodes than A*", () => {
  const map = randomMap(60, 0.2, 3).map((line, row) => (row === 0 || row === 59 ? ".".repeat(60) : line));
  const query = queryIn({ map }, [30, 59], { crossing: [20, 0] });
  const [adaptive, astar] = ["adaptive", "astar"].map((name) => PLANNERS[name].plan(query));
  expect(adaptive.route.crossings.at(-1)).toEqual([30, 59]);
  expect(adaptive.expanded).toBeLessThan(astar.expanded / 2);
});

test("costs follow the lot's spacing and the robot's speed and track", () => {
  const robots = [{ body: { track: 55 }, calibration: { speed: 60 } }];
  expect(costsOf(parseLot({}))).toEqual({ road: 4200, turn: 800, exposed: 2520 });
  expect(costsOf(parseLot({ grid: { spacing: 1000 }, robots }))).toMatchObject({ road: 16_800, turn: 800 });
});

test("an unknown planner is refused with the names of those there are", () => {
  expect(plannerNamed("timed")).toBe(PLANNERS.timed);
  expect(() => plannerNamed("toString")).toThrow(/no planner "toString". Use best-first, dijkstra/);
});

test("the frontier gives a node of the least rank, however pushes and pops are mixed", () => {
  const frontier = new Frontier();
  const steps = fc.array(fc.option(fc.integer({ min: 0, max: 9 }), { freq: 3 }), { maxLength: 80, size: "max" });
  const property = fc.property(steps, (ranks) => {
    frontier.clear();
    const waiting = new Map();
    for (const [node, rank] of ranks.entries()) {
      if (rank !== null) {
        frontier.push(node, rank);
        waiting.set(node, rank);
        continue;
      }
      const first = frontier.pop();
      expect(first < 0 ? Infinity : waiting.get(first)).toBe(Math.min(...waiting.values()));
      waiting.delete(first);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("the frontier keeps its order as it grows", () => {
  const [frontier, random] = [new Frontier(), seededRandom(2)];
  const ranks = Array.from({ length: 5000 }, () => Math.floor(random() * 3000));
  for (const [node, rank] of ranks.entries()) frontier.push(node, rank);
  expect(ranks.map(() => ranks[frontier.pop()])).toEqual(ranks.toSorted((a, b) => a - b));
});
