// Transfers through the `usb` package. It throws every failure, as in "transferIn error: Stall", and returns none.

import { sleep } from "../../../common/timers.js";
import { causeOf } from "../../../common/user-error.js";

/** The package reports a timeout as "Cancelled". */
const TIMED_OUT = /cancel|timed? ?out/i;
const DISCONNECTED = /disconnected/i;
const RETRY_PAUSE_MS = 10;
/** A tower that fails for this long is reported before the link takes its silence for a missing brick. */
const RETRY_LIMIT_MS = 1500;

export const isTimeout = (error: unknown): boolean => TIMED_OUT.test(causeOf(error));
export const isDisconnection = (error: unknown): boolean => DISCONNECTED.test(causeOf(error));

/** Repeats a transfer after a stall or a spoilt packet. An endpoint that has halted takes nothing until it is cleared. */
export async function retried<Result>(
  transfer: () => Promise<Result>,
  clearHalt?: () => Promise<void>,
): Promise<Result> {
  let endMs: number | undefined;
  for (;;) {
    try {
      return await transfer();
    } catch (error) {
      endMs ??= performance.now() + RETRY_LIMIT_MS;
      if (isDisconnection(error) || performance.now() >= endMs) throw error;
    }
    // If this fails, so will the next transfer, which tells why.
    await clearHalt?.().catch(() => undefined);
    await sleep(RETRY_PAUSE_MS);
  }
}
