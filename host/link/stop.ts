import { ALL_OUTPUTS, OutputMode } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import type { Link } from "./link.js";
import { LinkError, NoReplyError } from "./problems.js";

/** A stop that gets only half through leaves nothing on the brick to halt the motors, so it is tried for long. */
const STOP_PATIENCE_MS = 15_000;
const ROUND_PATIENCE_MS = 1000;
/** Firmware 0309 leaves the motors running when its tasks are stopped. */
const REQUESTS = [instruction("stopAllTasks"), instruction("setOutput", OutputMode.brake | ALL_OUTPUTS)] as const;

/** Stops every task and brakes the outputs. */
export async function stopAndBrake(link: Link, patienceMs: number = STOP_PATIENCE_MS): Promise<void> {
  const deadline = link.transport.now() + patienceMs;
  try {
    for (;;) {
      try {
        for (const request of REQUESTS) await link.request(request, { patienceMs: ROUND_PATIENCE_MS });
        return;
      } catch (error) {
        if (!(error instanceof NoReplyError)) throw error;
        // A brick whose replies are lost may still hear.
        for (const request of REQUESTS) await link.send(request);
        if (link.transport.now() >= deadline) throw error;
      }
    }
  } catch (error) {
    if (!(error instanceof LinkError) || error.problem === "noFirmware") throw error;
    throw new LinkError(
      error.problem,
      `The brick could not be told to stop. If it still moves, switch it off. ${error.message}`,
    );
  }
}
