// Stopping a brick, so that no part of a stop can end its program and leave its motors running.

import { concatBytes } from "../../common/bytes.js";
import { encode } from "../../compiler/bytecode/encoding.js";
import { ALL_OUTPUTS, OUTPUT_NAMES, OutputMode, Source, type Target } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { frame } from "../protocol/frame.js";
import { holding, RELEASE, RemoteButton } from "../protocol/remote.js";
import type { Channel, Link, RequestOptions } from "./link.js";
import { LinkError, NoReplyError } from "./problems.js";

/** A robot that drives may face the tower only now and then, so a stop is tried for long. */
const STOP_TIMEOUT_MS = 15_000;
const ROUND_TIMEOUT_MS = 1000;
/** Firmware 2.0 also brakes on this. Firmware 0309 leaves the motors running. */
const STOP_TASKS = instruction("stopAllTasks");
const BRAKE = instruction("setOutput", OutputMode.brake | ALL_OUTPUTS);
/** Stops every task and brakes on every firmware, but acts again only after a release. */
const STOP_BUTTON = holding(1 << RemoteButton.stop);
/**
 * The first press is the quickest. The second acts if the first was lost, or the button was never released. The last
 * release lets the next press act at once, a real remote's too.
 */
const PRESSES = [STOP_BUTTON, RELEASE, STOP_BUTTON, RELEASE] as const;

const UNTOLD = "The brick could not be told to stop. If it still moves, switch it off.";
const UNCONFIRMED =
  "Every brick in view has been sent the stop again and again, but none could confirm it, as is always so with several. If one still moves, switch it off.";

/** For a host that is going away and can await no reply. The brick may be deaf to the first ones, while it answers. */
export function partingStop(): Uint8Array {
  return concatBytes([...PRESSES, ...PRESSES].map((press) => frame(encode(press))));
}

export interface StopOptions extends Pick<RequestOptions, "signal" | "timeoutMs"> {
  /** The brick's, if it is known. */
  readonly target?: Target;
}

/** Stops every task and brakes the outputs. However it ends, a frame that does both has been sent. */
export async function stopAndBrake(link: Link, options: StopOptions = {}): Promise<void> {
  try {
    await retryStop(link, options);
  } catch (error) {
    if (!(error instanceof LinkError) || error.problem === "noFirmware") throw error;
    const outcome = error.problem === "garbled" ? UNCONFIRMED : UNTOLD;
    throw new LinkError(error.problem, `${outcome} ${error.message}`);
  }
}

async function retryStop(link: Link, { signal, target, timeoutMs = STOP_TIMEOUT_MS }: StopOptions): Promise<void> {
  const startMs = link.transport.now();
  const elapsedMs = (): number => link.transport.now() - startMs;
  const round = { signal, timeoutMs: ROUND_TIMEOUT_MS };
  // The button needs no reply, and a brick whose replies are lost may still receive it.
  if (target !== "rcx2" || !link.isSynchronised) await link.exclusively(pressStopButton);
  for (;;) {
    try {
      if (target !== "rcx2") {
        // A brick that answers and yet ignores the button for so long has to be stopped in two steps.
        while ((await isAnyOutputOn(link, round)) && elapsedMs() < timeoutMs / 2)
          await link.exclusively(pressStopButton);
      }
      // Idle motors do not prove that the button was received, so requests that are acknowledged make sure.
      await link.request(STOP_TASKS, round);
      if (target !== "rcx2") await link.request(BRAKE, round);
      return;
    } catch (error) {
      if (!(error instanceof NoReplyError) && error !== signal?.reason) throw error;
      await link.exclusively(pressStopButton);
      if (!(error instanceof NoReplyError) || elapsedMs() >= timeoutMs) throw error;
    }
  }
}

/** Every brick in view obeys it, and none replies. */
export async function pressStopButton(channel: Channel): Promise<void> {
  for (const press of PRESSES) await channel.send(press);
}

async function isAnyOutputOn(link: Link, options: RequestOptions): Promise<boolean> {
  for (const output of OUTPUT_NAMES.keys()) {
    if ((await link.poll(Source.outputStatus, output, options)) & OutputMode.on) return true;
  }
  return false;
}
