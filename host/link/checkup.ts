// Tests each part of the path to a brick in turn, and stops at the first that fails.
import { handshake } from "./connect.js";
import { garbled } from "./diagnosis.js";
import { type Cancellable, Link } from "./link.js";
import { batteryProblem, LinkError, PARTS_AT_FAULT, type Problem, volts } from "./problems.js";
import type { Transport } from "./transport.js";

/** The link is judged on this many exchanges, among which one failure can be chance. */
const TRIAL_EXCHANGES = 20;
const TOLERATED_FAILURES = 1;

export interface Check {
  readonly name: (typeof PARTS_AT_FAULT)[Problem];
  readonly ok: boolean;
  readonly text: string;
  readonly problem?: Problem;
}

const passed = (name: Check["name"], text: string): Check => ({ name, ok: true, text });

/** Rethrows what is no failure of the link. */
export function failed(error: unknown): Check {
  if (!(error instanceof LinkError)) throw error;
  return { name: PARTS_AT_FAULT[error.problem], ok: false, text: error.message, problem: error.problem };
}

/** Changes nothing on the brick, and leaves its program running. */
export async function* checkUp(open: () => Promise<Transport>, { signal }: Cancellable = {}): AsyncGenerator<Check> {
  let transport: Transport | undefined;
  try {
    transport = await open();
    yield* checkLink(new Link(transport), { signal });
  } catch (error) {
    yield failed(error);
  } finally {
    await transport?.close();
  }
}

/** The same, on a link that is open and stays so. */
export async function* checkLink(link: Link, { signal }: Cancellable): AsyncGenerator<Check> {
  try {
    // A tower that has gone fails at once.
    await link.exclusively(() => link.transport.read(0));
    yield passed("port", `${link.transport.name} is open.`);
    yield* checkBrick(link, signal);
  } catch (error) {
    yield failed(error);
  }
}

async function* checkBrick(link: Link, signal: AbortSignal | undefined): AsyncGenerator<Check> {
  const { wire, transport } = link;
  const { rom } = await link.versions({ signal });
  const echo = wire.echo === "present" ? "echoes what it sends" : "gives no clean echo, and needs none";
  yield passed("tower", transport.kind === "usb" ? "The USB tower works." : `The tower works. It ${echo}.`);
  yield passed("brick", `A brick answers, with ROM ${rom}.`);

  const brick = await handshake(link, signal);
  yield passed("firmware", `It has firmware ${brick.firmware}, for target ${brick.target}.`);

  const millivolts = await brick.battery({ signal });
  const battery = batteryProblem(millivolts);
  yield battery ? failed(battery) : passed("battery", `Its battery is at ${volts(millivolts)}.`);

  const before = wire.failures;
  let answered = 0;
  for (; answered < TRIAL_EXCHANGES && wire.failures - before < TRIAL_EXCHANGES / 2; answered++)
    await link.versions({ signal });
  const failures = wire.failures - before;
  const summary = `${answered} of ${answered + failures} requests were answered`;
  if (failures > TOLERATED_FAILURES)
    throw await garbled(transport, `Only ${summary}: the rest were garbled or lost.`, false);
  yield passed("link", `${summary}.`);
}
