import { expect, test } from "vitest";
import { loadWorld } from "../../../host/index.js";
import { packagedWorld, solve } from "../../support/line-mazes.js";

// A crossing whose left arm turns a corner and ends, whose straight arm ends, and whose right arm leads to the goal.
const line = (text, width) => ({ points: text.split(" ").map((point) => point.split(",").map(Number)), width });
const tape = [line("0,0 400,0"), line("400,200 200,200 200,-200"), line("200,-260 200,-270", 120)];

test.each(["rcx1", "rcx2"])("on %s, the second run skips the dead ends of the first", async (target) => {
  const world = { ...packagedWorld("maze.yaml"), tape, finish: { at: [200, -200], radius: 60, hold: 5 } };
  const run = solve(await loadWorld(world, { target }), 1);
  expect(run).toMatchObject({ finished: true, firstStops: 7, deadEnds: 2, secondStops: 1, warnings: [] });
});
