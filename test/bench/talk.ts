// Robots that talk: bricks that agree on a value, and host controllers that meet.
import { packageFile } from "../../compiler/paths.js";
import { readWorld } from "../../host/planning/lot-file.js";
import { loadWorld } from "../../host/sim/runs/load-world.js";
import { repeatWorld } from "../../host/sim/runs/repeat.js";
import { summarise } from "../../host/sim/runs/summary.js";
import { report } from "./report.js";

const RUNS = 100;
const GOAL = 99;

for (const [file, target] of [["consensus.yaml", "rcx1"], ["consensus.yaml", "rcx2"], ["meet.yaml"]]) {
  const loaded = await loadWorld(readWorld(packageFile("worlds", file)), { target });
  const { finished, withoutCollision, seconds } = summarise(await repeatWorld(loaded, { runs: RUNS }));
  const times =
    seconds &&
    `, in ${seconds.mean.toFixed(1)} s (deviation ${seconds.deviation.toFixed(1)}, most ${seconds.most.toFixed(1)})`;
  report(
    finished >= GOAL,
    `${file}, ${target ?? "host"}: ${finished} of ${RUNS} finished${times ?? ""}, ${withoutCollision} with no collision (goal: ${GOAL} finished)`,
  );
}
