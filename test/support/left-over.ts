// Running a snippet on a brick whose settings another program has changed.

import { createEngine } from "../../host/setup/simulator.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { build } from "./programs.js";
import { startOn } from "./start-on.js";
import { recordRun } from "./worlds.js";

/** `earlier` is a program that ends within 300 ms. Times count from the start of `source`. */
export function runAfter(earlier, source, options = {}) {
  const { target = "rcx2", firmware = DEFAULT_FIRMWARE[target], raw = [], changes = [], ms = 2000 } = options;
  const engine = createEngine(undefined, firmware);
  const [brick] = engine.bricks;
  for (const [input, level] of raw.entries()) brick.setInput(input, level);
  startOn(brick, build(earlier, { target }).chunks);
  engine.advanceTo(300);
  brick.machine.variables.fill(0x5a5a);
  const later = changes.map((change) => ({ ...change, atMs: change.atMs + 300 }));
  const timeline = recordRun(engine, build(source, { target }), ms + 300, later);
  return { ...timeline, brick, eventsOf: (kind) => timeline.events.filter((event) => event.kind === kind) };
}

/** One input's raw levels, `stepMs` apart. */
export const levelsOn = (input, stepMs, levels) =>
  levels.map((raw, index) => ({ atMs: stepMs * (index + 1), input, raw }));
