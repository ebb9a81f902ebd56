import { ALL_OUTPUTS, OutputMode } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import type { Link, RequestOptions } from "./link.js";
import { LinkError, NoReplyError } from "./problems.js";

/** A stop that gets only half through leaves nothing on the brick to halt the motors, so it is tried for long. */
const STOP_PATIENCE_MS = 15_000;
const ROUND_PATIENCE_MS = 1000;
/** Firmware 0309 leaves the motors running when its tasks are stopped. */
const REQUESTS = [instruction("stopAllTasks"), instruction("setOutput", OutputMode.brake | ALL_OUTPUTS)] as const;

/** Stops every task and brakes the outputs. However it ends, both requests have been sent. */
export async function stopAndBrake(
  link: Link,
  { signal, patienceMs = STOP_PATIENCE_MS }: Pick<RequestOptions, "signal" | "patienceMs"> = {},
): Promise<void> {
  const deadline = link.transport.now() + patienceMs;
  // A brick whose replies are lost may still hear.
  const sendUnconfirmed = async (): Promise<void> => {
    for (const request of REQUESTS) await link.send(request);
  };
  try {
    if (!link.isInTouch) await sendUnconfirmed();
    for (;;) {
      try {
        for (const request of REQUESTS) await link.request(request, { signal, patienceMs: ROUND_PATIENCE_MS });
        return;
      } catch (error) {
        if (!(error instanceof NoReplyError) && error !== signal?.reason) throw error;
        await sendUnconfirmed();
        if (!(error instanceof NoReplyError) || link.transport.now() >= deadline) throw error;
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
