// A long reply seldom comes whole over a poor link. But each of its bytes is followed by its complement, which shows
// where a copy is damaged, and the brick answers a repeat with the same bytes. So a few copies make a whole one.
import { indexOfBytes } from "../../common/bytes.js";
import { byteSum } from "../protocol/frame.js";
import type { Exchange } from "./wire.js";

/** The payload, if the copies agree, have each byte between them, and match their sum. */
export function mendedReply({ received, replyOpcodeByte, replyLengths: [length] }: Exchange): number[] | undefined {
  const start = Uint8Array.of(0x00, replyOpcodeByte, replyOpcodeByte ^ 0xff);
  const copies = received.flatMap((bytes) => {
    const at = indexOfBytes(bytes, start);
    const values = at < 0 ? [] : valuesIn(bytes.subarray(at + start.length));
    // In a copy of another length, nobody knows which byte belongs where.
    return values.length === length + 1 ? [values] : [];
  });
  if (copies.length < 2) return undefined;
  const payload: number[] = [];
  for (let index = 0; index <= length; index++) {
    const [value, ...others] = new Set(copies.flatMap((copy) => copy[index] ?? []));
    if (value === undefined || others.length > 0) return undefined;
    payload.push(value);
  }
  const sum = payload.pop();
  return sum === byteSum([replyOpcodeByte, ...payload]) ? payload : undefined;
}

/** Undefined for each pair that has a byte damaged or lost. */
function valuesIn(bytes: Uint8Array): (number | undefined)[] {
  const isPair = (at: number): boolean => (bytes[at] ^ bytes[at + 1]) === 0xff && at + 1 < bytes.length;
  const values: (number | undefined)[] = [];
  for (let at = 0; at < bytes.length; at += !isPair(at) && isPair(at + 1) ? 1 : 2)
    values.push(isPair(at) ? bytes[at] : undefined);
  return values;
}
