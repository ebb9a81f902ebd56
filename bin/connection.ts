// The tower and the brick of one command, from opening the port to letting go of it.

import { handshake } from "../host/link/connect.js";
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import { Link } from "../host/link/link.js";
import { batteryProblem } from "../host/link/problems.js";
import { historyOnDisk } from "../host/node/download-history.js";
import { openPort } from "../host/node/towers/ports.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";

export interface Connection extends Pick<SharedFlags, "port"> {
  /** Gives the job up, as Ctrl-C does. */
  readonly signal?: AbortSignal;
  /** For a job so short that asking what it does not need, such as the battery, would be much of it. */
  readonly isHurried?: boolean;
}

/** The job's `signal` is that of Ctrl-C. */
export async function withLink<Result>(
  { port, signal }: Connection,
  job: (link: Link, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const link = new Link(await openPort(port));
  try {
    return await job(link, signal ? AbortSignal.any([interruptSignal(), signal]) : interruptSignal());
  } finally {
    await link.close();
  }
}

/** For a brick with LEGO's firmware. A low battery is reported first, since the brick may not answer later. */
export function withBrick<Result>(
  connection: Connection,
  job: (brick: ConnectedBrick, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return withLink(connection, async (link, signal) => {
    const brick = await handshake(link, signal, historyOnDisk());
    const problem = connection.isHurried ? undefined : batteryProblem(await brick.battery({ signal }));
    if (problem) console.error(`warning: ${problem.message}`);
    return job(brick, signal);
  });
}
