// What a step of the world costs as the robots grow in number, on a floor that grows with them.

import { fileURLToPath } from "node:url";
import { loadWorld } from "../../host/index.js";
import { engineFor, startWorld } from "../support/worlds.js";
import { note, report } from "./report.js";

const COUNTS = [10, 30, 100, 300, 1000];
const APART = 500;
const STEP_MS = 3;
/** Each size gets about as much work, and at least this much virtual time. */
const ROBOT_SECONDS = 1000;
const LEAST_SECONDS = 3;
/** Of the cost against the number of robots: 1 is linear, and trying every pair would be 2. */
const GOAL_EXPONENT = 1.3;

const beside = (name) => fileURLToPath(new URL(`crowd/${name}`, import.meta.url));
const fan = (angles) => angles.map((degrees) => ({ kind: "range", degrees }));
const KINDS = {
  "host controllers with five range sensors": { controller: beside("roam.ts"), sensors: fan([-60, -30, 0, 30, 60]) },
  "bricks with three range sensors": {
    program: beside("roam-brick.ts"),
    sensors: fan([-40, 0, 40]).map((sensor, index) => ({ ...sensor, input: index + 1 })),
  },
};

/** An obstacle for each robot, of which one in four moves. */
function crowdOf(count, robot) {
  const side = Math.ceil(Math.sqrt(count));
  const half = (side * APART) / 2;
  const obstacles = Array.from({ length: count }, (_, index) => {
    const [x, y] = [index % side, Math.floor(index / side)].map((line) => line * APART - half + 50);
    return { at: [x, y], radius: 40, ...(index % 4 === 0 && { path: [[x + 300, y]] }) };
  });
  const points = [-half, half].flatMap((x) => [
    [x, x],
    [x, -x],
  ]);
  return {
    walls: [{ points, closed: true }],
    obstacles,
    infrared: { range: 900 },
    robots: [{ ...robot, at: [0, 0], count, apart: APART, scatter: [150, 180], body: { radius: 60 } }],
  };
}

/** In microseconds of processor time, for that many such worlds in step with each other. */
async function costOfStep(count, robot, worlds = 1) {
  const loaded = await loadWorld(crowdOf(count, robot));
  const engines = Array.from({ length: worlds }, (_, index) => engineFor(loaded.world, loaded.firmware, index + 1));
  for (const engine of engines) startWorld(engine, loaded);
  const advance = (ms) => {
    for (let tick = 0; tick < ms; tick++) for (const engine of engines) engine.tick();
  };
  advance(1000);
  const ms = 1000 * Math.max(LEAST_SECONDS, Math.round(ROBOT_SECONDS / count / worlds));
  const before = process.cpuUsage();
  advance(ms);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / (ms / STEP_MS);
}

for (const [kind, robot] of Object.entries(KINDS)) {
  console.log(`${kind}:`);
  await costOfStep(COUNTS[0], robot);
  const costs = [];
  for (const count of COUNTS) {
    const cost = await costOfStep(count, robot);
    costs.push(cost);
    note(
      `${String(count).padStart(4)} robots  ${cost.toFixed(0).padStart(5)} µs a step, ${(cost / count).toFixed(2)} µs a robot, ${((1000 * STEP_MS) / cost).toFixed(1)} times real time`,
    );
  }
  // As much memory, but no robot has more than nine others to mind. What this costs extra is the processor's cache.
  const worlds = COUNTS.at(-1) / COUNTS[0];
  note(
    `${worlds} separate worlds of ${COUNTS[0]}: ${(await costOfStep(COUNTS[0], robot, worlds)).toFixed(0)} µs a step`,
  );
  const exponent = Math.log(costs.at(-1) / costs[0]) / Math.log(COUNTS.at(-1) / COUNTS[0]);
  report(
    exponent <= GOAL_EXPONENT,
    `the cost grows as the number to the power ${exponent.toFixed(2)} (goal: at most ${GOAL_EXPONENT})`,
  );
}
