import { expect, test } from "vitest";
import { coverage } from "../../../host/geometry/plane.js";
import { tapeOf } from "../../../host/sim/physics/tape.js";
import { parseLot } from "../../../host/world/lot.js";

/** How many strips lie under each point of a line from west to east. */
function layersAlong(world, y, xs) {
  const tape = tapeOf(parseLot(world));
  return xs.map((x) => tape({ x, y }, { x, y }).reduce((sum, strip) => sum + coverage(strip, { x, y }, 1), 0));
}

test("a line is one strip, 19 mm wide, that runs 100 mm past the outer crossings", () => {
  expect(layersAlong({}, 0, [-105, -95, 250, 450, 550, 1595, 1605])).toEqual([0, 1, 1, 1, 1, 1, 0]);
  expect(layersAlong({}, 250, [489, 492, 508, 511])).toEqual([0, 1, 1, 0]);
});

test("a missing road leaves a stub at each end, and a one-way road is taped as any other", () => {
  const xs = [595, 605, 750, 895, 905];
  expect(layersAlong({ missing: ["1,1:2,1"] }, 500, xs)).toEqual([1, 0, 0, 0, 1]);
  expect(layersAlong({ oneWay: ["1,1:2,1"] }, 500, xs)).toEqual([1, 1, 1, 1, 1]);
  expect(layersAlong({ missing: ["1,0:1,1"] }, 250, [0, 500, 1000])).toEqual([1, 0, 1]);
});

test("a wall has no tape", () => {
  expect(layersAlong({ map: [".@."] }, 0, [95, 250, 500, 905])).toEqual([1, 0, 0, 1]);
});

test("of a large lot, only the strips nearby are worked out", () => {
  const tape = tapeOf(parseLot({ grid: { columns: 1000, rows: 1000 } }));
  const point = { x: 250_250, y: 250_000 };
  const strips = tape(point, point);
  expect(strips.length).toBeLessThan(10);
  expect(strips.filter((strip) => coverage(strip, point, 1) === 1)).toHaveLength(1);
});
