// How long a wanderer takes over a decision on the virtual brick, from one reading of its first sensor to the next.
import { seededRandom } from "../../common/random.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { runRound } from "../../host/sim/brick/scheduler.js";
import { VirtualBrick } from "../../host/sim/brick/virtual-brick.js";
import { startOn } from "./start-on.js";

/** 0.6 of the 230.0 and 357.2 ms that avoid-neural.ts took by this measure, with one task and a shared sigmoid. */
export const DECISION_GOAL_MS = { rcx1: 138.0, rcx2: 214.3 };

/** Every reading is a new random level, the same in each run. `decisions` has the motors' states after each. */
export function timeDecisions(program, count) {
  const machine = startOn(new VirtualBrick(DEFAULT_FIRMWARE[program.target]), program.chunks);
  const random = seededRandom(1);
  const starts = [];
  const decisions = [];
  for (const [number, input] of machine.inputs.entries()) {
    const get = () => {
      if (number === 0) {
        starts.push(machine.nowMs);
        decisions.push(JSON.stringify(machine.drives));
      }
      return Math.floor(random() * 1024);
    };
    input.sample = () => {};
    Object.defineProperty(input, "raw", { get, set: () => {} });
  }
  while (starts.length <= count) machine.nowMs += runRound(machine);
  const times = starts.slice(1).map((ms, at) => ms - starts[at]);
  const meanMs = (starts[count] - starts[0]) / count;
  return { meanMs, leastMs: Math.min(...times), mostMs: Math.max(...times), decisions };
}
