// robot/maze.ts on the virtual brick, for both targets: in its two worlds, and in random mazes with other robots.
import { loadWorld } from "../../host/index.js";
import { packagedWorld, randomLineMaze, solve } from "../support/line-mazes.js";
import { note, report } from "./report.js";

const SHARE = Number(process.env.RCXC_SHARE ?? 1);
const seedsTo = (count) => Array.from({ length: Math.ceil(count * SHARE) }, (_, index) => index + 1);
const meanOf = (runs, figure) => (runs.reduce((sum, run) => sum + figure(run), 0) / runs.length).toFixed(1);
const ROBOTS = {
  "the reference robot": {},
  "a right wheel 6% slower": { wheels: { mismatch: 6 } },
  "100 mm/s": { calibration: { speed: 100 } },
  "140 mm/s": { calibration: { speed: 140 } },
};

for (const target of ["rcx1", "rcx2"]) {
  const loaded = await loadWorld(packagedWorld("maze.yaml"), { target });
  const runs = seedsTo(50).map((seed) => solve(loaded, seed));
  const solved = runs.filter(({ finished, secondStops }) => finished && secondStops === 4);
  report(solved.length === runs.length, `${target}, maze.yaml: ${solved.length} of ${runs.length} second runs direct`);
  note(
    `first run ${meanOf(solved, (it) => it.sounds[0])} s, ${meanOf(solved, (it) => it.firstStops)} stops, ` +
      `${meanOf(solved, (it) => it.deadEnds)} dead ends; second ${meanOf(solved, (it) => it.sounds[2] - it.sounds[1])} s`,
  );

  for (const [name, robot] of Object.entries(ROBOTS)) {
    const failed = seedsTo(25).filter((seed) => {
      const { world, stops } = randomLineMaze(4, seed, robot);
      const { finished, secondStops } = solve({ ...loaded, world }, seed);
      return !finished || secondStops !== stops;
    });
    const count = seedsTo(25).length;
    report(failed.length === 0, `${target}, random mazes, ${name}: ${count - failed.length} of ${count} direct`);
  }

  const looped = seedsTo(10).map((seed) => solve({ ...loaded, world: packagedWorld("maze-loop.yaml") }, seed));
  const out = looped.filter(({ finished }) => finished);
  note(
    `${target}, maze-loop.yaml: ${out.length} of ${looped.length} on the goal within an hour, after ${meanOf(out, (it) => it.sounds[0])} s ` +
      `and ${meanOf(out, (it) => it.firstStops)} stops; ${out.filter((it) => it.secondStops > 0).length} made a second run`,
  );
}
