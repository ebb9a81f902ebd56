// The tower and the brick of one command, from opening the port to letting go of it.

import { handshake } from "../host/link/connect.js";
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import { Link } from "../host/link/link.js";
import { batteryProblem } from "../host/link/problems.js";
import { historyOnDisk } from "../host/node/download-history.js";
import { openPort } from "../host/node/towers/ports.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";

type BrickJob<Result> = (brick: ConnectedBrick, signal: AbortSignal) => Promise<Result>;

/** `signal` is that of Ctrl-C. */
export async function withLink<Result>(
  { port }: Pick<SharedFlags, "port">,
  job: (link: Link, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const link = new Link(await openPort(port));
  try {
    return await job(link, interruptSignal());
  } finally {
    await link.close();
  }
}

/** For a brick with LEGO's firmware. A low battery is reported first, since the brick may not answer later. */
export function withBrick<Result>(flags: Pick<SharedFlags, "port">, job: BrickJob<Result>): Promise<Result> {
  return withBrickAtOnce(flags, async (brick, signal) => {
    const problem = batteryProblem(await brick.battery({ signal }));
    if (problem) console.error(`warning: ${problem.message}`);
    return job(brick, signal);
  });
}

/** For a job so short that asking for the battery would be much of it. */
export function withBrickAtOnce<Result>(flags: Pick<SharedFlags, "port">, job: BrickJob<Result>): Promise<Result> {
  return withLink(flags, async (link, signal) => job(await handshake(link, signal, historyOnDisk()), signal));
}
