import fc from "fast-check";
import { expect, test } from "vitest";
import { planRoute, ROAD_COST, TURN_COSTS } from "../../../host/planning/astar.js";
import { contains, headingOf, neighbour, roadName } from "../../../host/planning/grid.js";
import { Heap } from "../../../host/planning/heap.js";
import { seededRandom } from "../../../host/sim/random.js";
import { roadsOf } from "../../support/random-trip.js";

const stepCost = (from, to) => ROAD_COST + TURN_COSTS[(to - from) & 3];

/** Tries every route that does not come back to a crossing. */
function cheapest(grid, { crossing, heading }, goal, isBlocked, visited = []) {
  if (`${crossing}` === `${goal}`) return 0;
  const costs = [0, 1, 2, 3].map((next) => {
    const to = neighbour(crossing, next);
    if (!contains(grid, to) || visited.includes(`${to}`) || isBlocked([crossing, to])) return Infinity;
    const rest = cheapest(grid, { crossing: to, heading: next }, goal, isBlocked, [...visited, `${crossing}`]);
    return stepCost(heading, next) + rest;
  });
  return Math.min(...costs);
}

test("on small lots, the route is as cheap as any, and is found whenever there is one", () => {
  const random = seededRandom(1);
  const below = (count) => Math.floor(random() * count);
  let unreachable = 0;
  for (let count = 0; count < 500; count++) {
    const grid = { columns: 1 + below(5), rows: 1 + below(4) };
    const blocked = new Set(roadsOf(grid).flatMap((road) => (random() < 0.25 ? [road.join(":")] : [])));
    const isBlocked = (road) => blocked.has(roadName(road));
    const [from, goal] = [0, 1].map(() => [below(grid.columns), below(grid.rows)]);
    const start = { crossing: from, heading: below(4) };
    const route = planRoute(grid, start, goal, isBlocked);
    expect(route?.cost ?? Infinity).toBe(cheapest(grid, start, goal, isBlocked));
    if (!route) {
      unreachable++;
      continue;
    }
    const roads = route.crossings.slice(1).map((to, index) => [route.crossings[index], to]);
    const headings = [start.heading, ...roads.map(headingOf)];
    expect([route.crossings[0], route.crossings.at(-1)]).toEqual([from, goal]);
    expect(roads.filter(isBlocked)).toEqual([]);
    expect(roads.reduce((sum, _, index) => sum + stepCost(headings[index], headings[index + 1]), 0)).toBe(route.cost);
  }
  expect(unreachable).toBeGreaterThan(20);
});

test("of equally long routes, the one with the fewest turns wins", () => {
  const { crossings } = planRoute({ columns: 4, rows: 3 }, { crossing: [0, 0], heading: 1 }, [3, 2], () => false);
  expect(crossings.join(" ")).toBe("0,0 0,1 0,2 1,2 2,2 3,2");
});

test("the heap sorts", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 20 }), { maxLength: 60 }), (numbers) => {
      const heap = new Heap((a, b) => a < b);
      for (const number of numbers) heap.push(number);
      expect(numbers.map(() => heap.pop())).toEqual(numbers.toSorted((a, b) => a - b));
      expect(heap.pop()).toBeUndefined();
    }),
    { seed: 1 },
  );
});
