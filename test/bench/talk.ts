// Robots that talk: bricks that agree on a value, and host controllers that meet.

import { loadWorld, readWorld } from "../../host/index.js";
import { packageFile } from "../../host/node/disk.js";
import { repeatWorld } from "../../host/node/workers/repeat.js";
import { summarise } from "../../host/sim/runs/summary.js";
import { parseLot } from "../../host/world/lot.js";
import { engineFor, startWorld } from "../support/worlds.js";
import { report } from "./report.js";

const RUNS = 100;
const GOAL = 99;

/** Real bricks may all begin with the same random numbers. */
function withEqualDice(loaded, seed) {
  const engine = engineFor(loaded.world, loaded.firmware, seed);
  for (const { machine } of engine.bricks) machine.randomState = 1;
  const run = startWorld(engine, loaded);
  while (engine.nowMs < 1000 * loaded.world.seconds && run.finishedAtMs === undefined) engine.tick();
  return run.result();
}

const consensus = ["rcx1", "rcx2"].flatMap((target) =>
  [false, true].map((isEqual) => ["consensus.yaml", target, isEqual]),
);
for (const [file, target, isEqual] of [...consensus, ["meet.yaml"]]) {
  const loaded = await loadWorld(readWorld(packageFile("worlds", file)), { target });
  const outcomes = isEqual
    ? Array.from({ length: RUNS }, (_, index) => withEqualDice(loaded, index + 1))
    : await repeatWorld(parseLot(loaded.world), loaded, { runs: RUNS });
  const { finished, withoutCollision, seconds } = summarise(outcomes);
  const times =
    seconds &&
    `, in ${seconds.mean.toFixed(1)} s (deviation ${seconds.deviation.toFixed(1)}, most ${seconds.most.toFixed(1)})`;
  report(
    finished >= GOAL,
    `${file}, ${target ?? "host"}${isEqual ? ", equal dice" : ""}: ${finished} of ${RUNS} finished${times ?? ""}, ${withoutCollision} with no collision (goal: ${GOAL} finished)`,
  );
}
