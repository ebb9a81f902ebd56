// A message gets no reply, and a program may clear it at once. But it makes the brick forget its last request, which
// shows whether it arrived: a poll with that request's opcode byte is answered from the cache only if it did not.

import { equalBytes } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { BYTE_MS, frameLength } from "../protocol/frame.js";
import { garbled } from "./diagnosis.js";
import type { Cancellable, Channel, Link } from "./link.js";
import { listen } from "./transport.js";

const ATTEMPTS = 10;
/** A late copy of the cached reply looks like a lost message, so one answer is not enough to send it again. */
const POLLS = 3;
/** A program that answers at once begins within this time, and a poll would drown its answer. */
const ANSWER_MS = 100;
/** It takes this long for an answer that has begun to end. */
const MESSAGE_MS = frameLength(2) * BYTE_MS;
const SLOT = instruction("poll", Source.slot, 0);
/** Readings of which one will differ from the slot's number. */
const MARKERS = [Source.outputStatus, Source.sensorRaw].flatMap((source) =>
  [0, 1, 2].map((argument) => instruction("poll", source, argument)),
);

/** Sends a message until the brick has it, and no more often. */
export async function deliverMessage(link: Link, message: number, { signal }: Cancellable = {}): Promise<void> {
  if (!Number.isInteger(message) || message < 1 || message > 255)
    throw new UserError(`A message cannot be ${message}. Use a whole number from 1 to 255.`);
  await link.exclusively(async (channel) => {
    const marker = await primeReplyCache(channel, signal);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      signal?.throwIfAborted();
      await channel.send(instruction("setMessage", message));
      await leaveTimeToAnswer(link);
      for (let poll = 0; poll < POLLS; poll++) {
        const reply = await channel.request(SLOT, { asRepeat: true });
        if (!marker || !equalBytes(reply, marker)) return;
      }
    }
    throw await garbled(link.transport, "The brick answers, but the message does not reach it.", false);
  });
}

async function leaveTimeToAnswer({ transport, mailbox }: Link): Promise<void> {
  await listen(transport, ANSWER_MS);
  if (transport.now() - mailbox.lastBusyMs < MESSAGE_MS) await listen(transport, MESSAGE_MS);
}

/** Leaves a reply in the brick's cache that differs from the one to `SLOT`, and gives it. */
async function primeReplyCache(channel: Channel, signal: AbortSignal | undefined): Promise<number[] | undefined> {
  const slot = await channel.request(SLOT, { signal });
  for (const request of MARKERS) {
    const marker = await channel.request(request, { signal });
    if (!equalBytes(marker, slot)) return marker;
  }
  return undefined;
}
