// Line mazes for robot/maze.ts, and what its runs in them came to.

import { seededRandom } from "../../common/random.js";
import { readWorld } from "../../host/index.js";
import { packageFile } from "../../host/node/disk.js";
import { engineFor, startWorld } from "./worlds.js";

const SPACING = 250;
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

export const packagedWorld = (name) => readWorld(packageFile("worlds", name));

/** A random tree over a square of crossings, entered in the south-west and left in the north-east. */
export function randomLineMaze(side, seed, robot = {}) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const nodes = [{ at: [-1, 0] }];
  const grow = (parent, [east, north]) => {
    const node = { at: [parent.at[0] + east, parent.at[1] + north], parent };
    parent.ways = [...(parent.ways ?? []), node];
    nodes.push(node);
    return node;
  };
  const nodeAt = (at) => nodes.find((it) => `${it.at}` === `${at}`);
  grow(nodes[0], STEPS[0]);
  while (nodes.length <= side ** 2) {
    const [node, step] = [pick(nodes.slice(1)), pick(STEPS)];
    const at = node.at.map((value, axis) => value + step[axis]);
    if (at.every((value) => value >= 0 && value < side) && !nodeAt(at)) grow(node, step);
  }
  const goal = grow(nodeAt([side - 1, side - 1]), STEPS[0]);

  let stops = 0;
  for (let node = goal.parent; node.parent; node = node.parent) {
    const [{ at: next }, ...others] = node.ways;
    if (others.length > 0 || next.every((value, axis) => value !== node.parent.at[axis])) stops++;
  }
  const [x, y] = goal.at.map((value) => value * SPACING);
  const roads = nodes
    .slice(1)
    .map((node) => ({ points: [node.parent, node].map(({ at }) => at.map((it) => it * SPACING)) }));
  const patch = { points: [x + 60, x + 70].map((it) => [it, y]), width: 120 };
  const [packaged] = packagedWorld("maze.yaml").robots;
  const robots = [{ ...packaged, at: [-SPACING, 0, 0], ...robot }];
  return {
    stops,
    world: { tape: [...roads, patch], robots, finish: { at: [x, y], radius: 60, hold: 5 }, seconds: 900 },
  };
}

/** Runs until the program ends. `sounds` are the seconds at which it reached the goal, the start and the goal again. */
export function solve(loaded, seed) {
  const engine = engineFor(loaded.world, loaded.firmware, seed);
  const run = startWorld(engine, loaded);
  const sounds = [];
  engine.bricks[0].onEvent = ({ kind }) => kind === "sound" && sounds.push(engine.nowMs / 1000);
  while (engine.nowMs < 1000 * loaded.world.seconds && run.finishedAtMs === undefined) engine.tick();
  const { finished, robots, warnings } = run.result();
  return { finished, sounds, warnings, ...robots[0].shared };
}
