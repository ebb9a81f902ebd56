// Waiting for a message that a brick sends unasked.
import { UserError } from "../../common/user-error.js";
import type { Cancellable, Link } from "./link.js";

/** Other requests get their turn this often. */
const TURN_MS = 50;
/** A serial tower stops listening a few seconds after it last sent. It is kept awake in a gap if one comes in time. */
const WAKE = { fromMs: 1500, atLatestMs: 2400, gapMs: 30 } as const;
/** A brick skips this byte, which is in every frame's header, and it is the one with the least light in it. */
const WAKING_BYTE = 0xff;

export interface ReceiveOptions extends Cancellable {
  /** By default it waits for ever. With 0 it takes only a message that has come already. */
  readonly timeoutMs?: number;
}

/** The oldest message that the tower has heard and nobody has taken, or nothing if the time runs out. */
export async function receiveMessage(
  link: Link,
  { timeoutMs = Number.POSITIVE_INFINITY, signal }: ReceiveOptions = {},
): Promise<number | undefined> {
  if (typeof timeoutMs !== "number" || !(timeoutMs >= 0))
    throw new UserError(`timeoutMs cannot be ${timeoutMs}. Use a number of milliseconds from 0 up, or leave it out.`);
  const { messages } = link.mailbox;
  const endMs = link.transport.now() + timeoutMs;
  do {
    signal?.throwIfAborted();
    if (messages.length === 0) await link.exclusively(() => listenBriefly(link, endMs));
  } while (messages.length === 0 && link.transport.now() < endMs);
  signal?.throwIfAborted();
  return messages.shift();
}

async function listenBriefly({ transport, mailbox, isClosed }: Link, endMs: number): Promise<void> {
  if (isClosed) throw new UserError(`The connection to ${transport.name} has closed. Connect again.`);
  await transport.read(0);
  const nowMs = transport.now();
  const isGap = nowMs - mailbox.lastBusyMs >= WAKE.gapMs;
  if (transport.kind !== "usb" && nowMs - mailbox.lastSentMs >= (isGap ? WAKE.fromMs : WAKE.atLatestMs))
    await transport.write(Uint8Array.of(WAKING_BYTE));
  if (mailbox.messages.length === 0) await transport.read(Math.max(0, Math.min(TURN_MS, endMs - nowMs)));
}
