import { expect, test } from "vitest";
import { roadName, roadOf } from "../../../host/world/grid.js";
import { parseLot } from "../../../host/world/lot.js";
import { obstructedRoads, withoutRoads } from "../../../host/world/obstructed-roads.js";
import { mayDrive } from "../../../host/world/road-network.js";

const lotWith = (keys) => parseLot({ grid: { columns: 3, rows: 2 }, ...keys });
const post = (x, y, more) => ({ obstacles: [{ at: [x, y], radius: 5, ...more }] });
/** It is 10 mm thick, and lies along the bottom row. */
const wallAt = (y) => ({
  walls: [
    {
      points: [
        [-200, y],
        [1200, y],
      ],
    },
  ],
});
const NORTHWARD = "0,0:0,1 1,0:1,1 2,0:2,1";

// The reference robot is 100 mm wide, its bumper is 90 mm ahead, and it turns within 99.5 mm.
test.each([
  ["nothing", {}, ""],
  ["a wall across the roads", wallAt(250), NORTHWARD],
  ["a post that the body brushes", post(250, 54), "0,0:1,0"],
  ["a post that it clears", post(250, 56), ""],
  ["that post, for a wider robot", { ...post(250, 56), robots: [{ body: { radius: 60 } }] }, "0,0:1,0"],
  ["an obstacle that moves", post(250, 0, { path: [[250, 250]] }), ""],
  ["a post on a crossing", post(500, 0), "0,0:1,0 1,0:2,0 1,0:1,1"],
  ["a post on a road that is missing", { ...post(250, 0), missing: ["0,0:1,0"] }, ""],
  ["a wall that it can pass but not face", wallAt(-70), NORTHWARD],
  ["a wall that it can face but not turn at", wallAt(-100), NORTHWARD],
  ["a wall that leaves room to turn", wallAt(-105), ""],
  ["a post in the corner that it turns through", post(565, 65), "0,0:1,0 1,0:2,0 1,0:1,1"],
])("%s", (_, keys, names) => {
  const lot = lotWith(keys);
  expect(
    obstructedRoads(lot)
      .map((number) => roadName(roadOf(lot.grid, number)))
      .join(" "),
  ).toBe(names);
});

test("a road that is taken out cannot be driven either way, and the lot keeps it", () => {
  const lot = lotWith(post(250, 0));
  const network = withoutRoads(lot, obstructedRoads(lot));
  const road = roadOf(lot.grid, 0);
  expect([mayDrive(network, road), mayDrive(network, road.toReversed()), mayDrive(lot, road)]).toEqual([
    false,
    false,
    true,
  ]);
  expect(network.roadCount).toBe(6);
});
