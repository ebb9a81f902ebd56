import { expect, test } from "vitest";
import { filming, judged } from "../../support/frames.js";
import { AGV_FILE, buildFile } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const agv = buildFile(AGV_FILE);
const WATCHED = { grid: { columns: 3, rows: 2 }, cameras: [{ source: "sim" }] };
const wall = (x, y, toX, toY) => ({
  walls: [
    {
      points: [
        [x, y],
        [toX, toY],
      ],
    },
  ],
});
const BLOCKED = { blocked: ["1,0:2,0"] };

test.each([
  ["a thin wall across a road", wall(680, -200, 680, 200), BLOCKED],
  ["a wall on the tape", wall(650, 0, 850, 0), BLOCKED],
  ["a wall that the robot would scrape", wall(650, 50, 850, 50), BLOCKED],
  ["a post beside the tape", { obstacles: [{ at: [880, -50], radius: 8 }] }, BLOCKED],
  [
    "a box on two crossings",
    { obstacles: [{ at: [1000, 250], size: [60, 560] }] },
    { blocked: ["1,0:2,0", "2,0:2,1", "1,1:2,1"] },
  ],
  ["a long wall that is clear of the robot", wall(-20_000, -90, 20_000, -90), {}],
])("the simulated camera sees %s", (_, keys, expected) => {
  const world = { ...WATCHED, ...keys };
  expect(judged(world, filming(world)())).toEqual(expected);
});

test.each([
  ["a wall", wall(620, -200, 620, 200)],
  ["an obstacle that creeps along", { obstacles: [{ at: [700, 30], radius: 30, path: [[850, 30]], speed: 10 }] }],
  ["an obstacle on a crossing", { obstacles: [{ at: [500, 0], radius: 30 }] }],
])("navigate goes round %s with no bump", async (_, keys) => {
  const { drive } = await setUpTrip(agv, { world: { ...WATCHED, ...keys } });
  expect(await drive("2,0")).toMatchObject({ reallyArrived: true, bumps: 0 });
});
