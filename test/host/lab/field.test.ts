import { expect, test } from "vitest";
import { compare } from "../../../host/lab/field/comparison.js";
import { forecast } from "../../../host/lab/field/movers.js";
import { collide, isOpen, moveOf } from "../../../host/lab/field/moves.js";
import { PILOT_NAMES, runOnce } from "../../../host/lab/field/run.js";
import { costsOf } from "../../../host/planning/costs.js";
import { infer } from "../../../host/planning/field/fuzzy.js";
import { directionAt, repulsionAt } from "../../../host/planning/field/steering.js";
import { PLANNERS } from "../../../host/planning/planners.js";
import { closuresOf } from "../../../host/world/cars.js";
import { parseLot } from "../../../host/world/lot.js";

const OPEN = parseLot({ grid: { columns: 20, rows: 20 } });
const CUP = [".........", "..@@@@...", ".....@...", ".....@...", ".....@...", "..@@@@...", "........."];
const cellsOf = (text) => text.split(" ").map((cell) => cell.split(",").map(Number));
const stridesOf = (cells) => cells.slice(1).map((cell, index) => [cells[index], cell]);

function planIn(world, to) {
  const lot = parseLot(world);
  const closures = closuresOf(lot.grid, lot.cars);
  return PLANNERS.field.plan({ network: lot, from: lot.robots[0].start, to, costs: costsOf(lot), closures });
}

test("the output is the mean of the rules' centres, weighted by the products of their memberships", () => {
  const bell = (centre) => ({ centre, width: 2 });
  const rules = [
    { when: [bell(0), bell(0)], output: 10 },
    { when: [bell(2), undefined], output: 40 },
  ];
  const firing = Math.exp(-0.5) * Math.exp(-2);
  expect(infer(rules, [2, 4])).toBeCloseTo((10 * firing + 40) / (firing + 1));
});

test("repulsions add up, and steer away from their side", () => {
  const pushOf = (text) => repulsionAt([5, 5], OPEN, cellsOf(text));
  const directionWith = (text) => directionAt([5, 5], [19, 5], pushOf(text));
  expect(pushOf("6,5 5,3 9,9")).toEqual([-1, 0.25]);
  expect(directionWith("15,15")).toBeCloseTo(0, 0);
  expect(directionWith("6,6")).toBeLessThan(-22.5);
  expect(directionWith("6,4")).toBeGreaterThan(22.5);
  expect(directionWith("4,5")).toBeCloseTo(0, 0);
});

test("in a lot, it spills out of a cup, and says where it is stuck if there is no way", () => {
  const robots = [{ start: "0,3,E" }];
  const { route, expanded } = planIn({ map: CUP, robots }, [8, 3]);
  expect(route.crossings.at(-1)).toEqual([8, 3]);
  expect(expanded).toBeGreaterThan(route.crossings.length);
  expect(planIn({ map: ["..@.", "..@."] }, [3, 1])).toEqual({ expanded: 4, stuckAt: [1, 1] });
});

test("in a lot, it waits long for a car only if there is no way round", () => {
  const cars = [{ road: "1,0:2,0", until: 100 }];
  expect(planIn({ grid: { columns: 3, rows: 1 }, cars }, [2, 0]).route.waits).toEqual([0, 95_800]);
  expect(planIn({ grid: { columns: 3, rows: 2 }, cars }, [2, 0]).route.waits).toEqual([0, 0, 0, 0]);
});

test("in the open, it escapes a cup or says that it is stuck", () => {
  const runIn = (map, from, to) =>
    runOnce("field", { arena: { network: parseLot({ map }), from, to }, movers: 0, cap: 1000 }, 1);
  const { outcome, path } = runIn(CUP, [0, 3], [8, 3]);
  expect(outcome).toBe("arrived");
  expect(path.map(String)).toContain("3,3");
  expect(runIn(["..@.", "..@."], [0, 0], [3, 1]).outcome).toBe("stuck");
});

test("bodies collide on a cell, or as they pass through each other, but not in file", () => {
  const others = ["2,2 1,1", "1,1 0,0", "1,0 0,1", "1,1 2,2", "1,0 0,0"];
  expect(others.map((it) => collide(cellsOf("0,0 1,1"), cellsOf(it)))).toEqual([true, true, true, false, false]);
});

test("nothing crosses a wall, all pilots meet the same movers, and these surprise on under a tenth of steps", () => {
  const runs = PILOT_NAMES.map((name) => runOnce(name, { movers: 40, cap: 20 }, 3));
  const [{ arena, trails }] = runs;
  for (const run of runs) expect(run.trails).toEqual(trails);
  const strides = [...runs.map(({ path }) => path), ...trails].flatMap(stridesOf);
  expect(strides.filter((stride) => !isOpen(arena.network, stride[0], moveOf(stride)))).toEqual([]);
  const pairs = trails.flatMap((trail) => stridesOf(stridesOf(trail)));
  const surprises = pairs.filter(([last, next]) => `${forecast(arena.network, last)}` !== `${next}`);
  expect(surprises.length / pairs.length).toBeGreaterThan(0.04);
  expect(surprises.length / pairs.length).toBeLessThan(0.1);
});

test("the pilots that forecast collide far less than the one that does not", () => {
  const { planners } = compare(["field", "timed", "astar"], { movers: 40, cap: 1000 }, [1, 2, 3, 4]);
  const [field, timed, astar] = planners.map(({ collisions }) => collisions);
  expect(planners.map(({ arrived }) => arrived)).toEqual([4, 4, 4]);
  expect(2 * Math.max(field, timed)).toBeLessThan(astar);
});
