// A request that someone has spelt out in hex.

import { fromHex } from "@exodus/bytes/hex.js";
import { UserError } from "../../common/user-error.js";
import { hex } from "../../compiler/bytecode/disassemble.js";
import { decode } from "../../compiler/bytecode/encoding.js";
import { TARGETS } from "../../compiler/bytecode/machine.js";
import { instruction, isObeyed, replyLengthsOf, specOf } from "../../compiler/bytecode/opcodes.js";
import { HEADER, requestLength, TOGGLE_BIT } from "../protocol/frame.js";
import type { Cancellable, Link, RawRequest } from "./link.js";
import { NoReplyError } from "./problems.js";

/** With its framing, the most that the USB tower's driver takes at once. */
const MAX_REQUEST_BYTES = 237;
/** A serial tower falls asleep during a longer one. */
const MAX_REPLY_BYTES = 256;

/** `replyBytes` is for an opcode that LEGO's firmware does not have. */
export function parseRaw(text: string, replyBytes?: number): RawRequest {
  const words = text
    .split(/[\s,]+/)
    .filter((word) => word)
    .map((word) => word.replace(/^0x/i, ""));
  if (words.length === 0 || !words.every((word) => /^([\da-f]|([\da-f]{2})+)$/i.test(word)))
    throw new UserError(`"${text}" is not bytes in hex. Write the opcode and its operands, such as 51 03.`);
  const message = [...fromHex(words.map((word) => word.padStart(2, "0")).join(""))];
  if (HEADER.includes(message[0]))
    throw new UserError("That begins as a frame does. Leave out the header, the complements and the checksum.");
  if (message.length > MAX_REQUEST_BYTES)
    throw new UserError(`A request has at most ${MAX_REQUEST_BYTES} bytes. Split it.`);
  // The link chooses the toggle bit.
  message[0] &= ~TOGGLE_BIT;

  const known = decode(message, 0);
  const length = requestLength(message);
  if (message.length !== length) {
    throw new UserError(
      `Opcode ${hex([message[0]])} takes ${length - 1} bytes after it, not ${message.length - 1}, and the brick ignores any other length.`,
    );
  }
  if (known && !TARGETS.some((target) => isObeyed(known.op, target, "request")))
    throw new UserError(`Opcode ${hex([message[0]])}, ${known.op}, works only in a program. Download one instead.`);
  const replyLengths = replyBytes === undefined && known ? replyLengthsOf(known) : [replyBytes ?? 0];
  if (replyLengths.some((bytes) => bytes > MAX_REPLY_BYTES))
    throw new UserError(`A reply has at most ${MAX_REPLY_BYTES} bytes. Ask for less at a time.`);
  return { message, replyLengths, atMostOnce: !known || specOf(known.op).cumulative };
}

/** Gives the reply's payload, or nothing for a request that has no reply. */
export async function sendRaw(link: Link, request: RawRequest, options: Cancellable): Promise<number[] | undefined> {
  // The ping shows that there is a brick, wakes the tower, and leaves the brick remembering another opcode.
  await link.request(instruction("ping"), options);
  if (request.replyLengths.length === 0) return link.send(request).then(() => undefined);
  try {
    return await link.request(request, options);
  } catch (error) {
    if (!(error instanceof NoReplyError) || error.problem === "garbled") throw error;
    await link.request(instruction("ping"), options);
    throw new UserError(
      "The brick answers a ping but not this request. Check that its firmware has that opcode, and the operands.",
    );
  }
}
