import { expect, test } from "vitest";
import { loadWorld } from "../../../host/sim/runs/load-world.js";
import { packagedWorld, randomLineMaze, solve } from "../../support/line-mazes.js";

test("the second run of the packaged maze skips its six dead ends, on rcx2", async () => {
  const run = solve(await loadWorld(packagedWorld("maze.yaml"), { target: "rcx2" }), 1);
  expect(run).toMatchObject({ finished: true, firstStops: 28, deadEnds: 6, secondStops: 4, warnings: [] });
});

test("the second run of a random maze takes its one direct way, on rcx1", async () => {
  const { world, stops } = randomLineMaze(2, 2);
  const run = solve(await loadWorld(world, { target: "rcx1" }), 1);
  expect(run).toMatchObject({ finished: true, secondStops: stops, warnings: [] });
  expect(run.deadEnds).toBeGreaterThan(0);
});
