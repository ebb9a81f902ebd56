// A wanderer's walk, judged by more than its collisions: one that stands or rocks on the spot has none.

import { seededRandom } from "../../common/random.js";
import { loadWorld, readWorld } from "../../host/index.js";
import { packageFile } from "../../host/node/disk.js";
import { engineFor, startWorld } from "./worlds.js";

const SQUARE_MM = 250;
/** A robot lingers for as long as it stays this close to one place. */
const LINGER_MM = 300;

export const loadRoom = (name, target) => loadWorld(readWorld(packageFile("worlds", `${name}.yaml`)), { target });

/** The robot's place is noted once a second. */
export function walk(loaded, seed, seconds = loaded.world.seconds) {
  const engine = engineFor(loaded.world, loaded.firmware, seed);
  const run = startWorld(engine, loaded);
  const [robot] = engine.robots;
  const from = ({ x, y }) => Math.hypot(robot.pose.x - x, robot.pose.y - y);
  const squares = new Set();
  let [last, resting, restingSince, metres, lingered] = [robot.pose, robot.pose, 0, 0, 0];
  for (let second = 1; second <= seconds; second++) {
    engine.advanceTo(1000 * second);
    metres += from(last) / 1000;
    last = robot.pose;
    squares.add(`${Math.floor(last.x / SQUARE_MM)},${Math.floor(last.y / SQUARE_MM)}`);
    if (from(resting) > LINGER_MM) [resting, restingSince] = [last, second];
    lingered = Math.max(lingered, second - restingSince);
  }
  const { collisions, warnings } = run.result();
  return { seed, collisions, warnings, metres, lingered, squareMetres: squares.size * (SQUARE_MM / 1000) ** 2 };
}

/** The same room and robot, among seven boxes and drums at random. They may overlap, and leave gaps of any width. */
export function refurnished(loaded, seed) {
  const random = seededRandom(seed);
  const between = (least, most) => Math.round(least + (most - least) * random());
  const [x, y] = loaded.world.robots[0].at;
  const obstacles = [];
  while (obstacles.length < 7) {
    const at = [between(0, 4000), between(0, 3000)];
    if (Math.hypot(at[0] - x, at[1] - y) < 850) continue;
    const box = { size: [between(200, 700), between(200, 700)], degrees: between(0, 90) };
    obstacles.push({ at, ...(obstacles.length < 5 ? box : { radius: between(80, 230) }) });
  }
  return { ...loaded, world: { ...loaded.world, obstacles } };
}
