// The core's set-up for tests that write a world as a plain object.
import { nodeRuntime } from "../../host/node/controller-runtime.js";
import { createEngine } from "../../host/setup/simulator.js";
import { Run } from "../../host/sim/runs/run.js";
import { recordTimeline } from "../../host/sim/runs/timeline.js";
import { parseLot } from "../../host/world/lot.js";

export const engineFor = (world, ...more) => createEngine(world && parseLot(world), ...more);

/** `loaded` is from the library's `loadWorld`. */
export function startWorld(engine, loaded) {
  const run = new Run(engine, { ...loaded, lot: parseLot(loaded.world), runtime: nodeRuntime });
  run.start();
  return run;
}

/** The engine's brick may have been used before. */
export const recordRun = (engine, program, ms, changes) =>
  recordTimeline(new Run(engine, { programs: new Map([["program", program]]) }), ms, changes);
