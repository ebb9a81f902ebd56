// The infrared wire format, for both ends of the link.
import { indexOfBytes } from "../../common/bytes.js";
import { lengthOf } from "../../compiler/bytecode/encoding.js";
import type { Target } from "../../compiler/bytecode/machine.js";
import { OPS } from "../../compiler/bytecode/opcodes.js";

export const BAUD_RATE = 2400;
/** A start bit, eight data bits, parity and a stop bit. */
export const BYTE_MS = (11 * 1000) / BAUD_RATE;
export const HEADER: readonly number[] = [0x55, 0xff, 0x00];
/** Tells a new request from a repeat. The brick answers a repeated opcode byte from its cache of the last reply. */
export const TOGGLE_BIT = 0x08;

/** The operands that `versions` and `deleteFirmware` must carry. */
export const ROM_KEY = [1, 3, 5, 7, 11] as const;

/** The operands of `unlockFirmware`. */
export const UNLOCK_KEY = [0x4c, 0x45, 0x47, 0x4f, 0xae] as const;

/** The status byte of a reply. */
export const Status = {
  ok: 0,
  noMemory: 1,
  badNumber: 2,
  badBlockSum: 3,
  noDownload: 6,
} as const;

/** A version of LEGO's standard firmware. */
export type Firmware = "0309" | "0328" | "0332";
export const FIRMWARE_TARGETS: Readonly<Record<Firmware, Target>> = { "0309": "rcx1", "0328": "rcx2", "0332": "rcx2" };
export const FIRMWARES = Object.keys(FIRMWARE_TARGETS) as readonly Firmware[];

/** The version of a brick that has none. */
export const NO_FIRMWARE = "0000";

/** The reply to `versions` has a decimal digit to a byte. */
export function versionsOf(payload: readonly number[]): { readonly rom: string; readonly firmware: string } {
  return { rom: payload.slice(0, 4).join(""), firmware: payload.slice(4).join("") };
}

export function byteSum(bytes: Iterable<number>): number {
  let sum = 0;
  for (const byte of bytes) sum += byte;
  return sum & 0xff;
}

/** A request has no length field. Its opcode implies the length, and a block adds its data and their sum. */
export function requestLength(start: readonly number[]): number {
  const code = start[0] & ~TOGGLE_BIT;
  const length = lengthOf(code);
  return code === OPS.block.code && start.length >= length ? length + (start[3] | (start[4] << 8)) + 1 : length;
}

export function frameLength(messageLength: number): number {
  return HEADER.length + 2 * (messageLength + 1);
}

/** A header, then each byte of the message and its sum, each followed by its complement. */
export function frame(message: readonly number[]): Uint8Array {
  return Uint8Array.from([...HEADER, ...[...message, byteSum(message)].flatMap((byte) => [byte, byte ^ 0xff])]);
}

/** The message of `length` bytes whose pairs start at `offset`, if all its complements and its sum are right. */
export function unframe(bytes: ArrayLike<number>, offset: number, length: number): number[] | undefined {
  if (offset + 2 * (length + 1) > bytes.length) return undefined;
  const message: number[] = [];
  for (let position = offset; message.length <= length; position += 2) {
    if ((bytes[position] ^ bytes[position + 1]) !== 0xff) return undefined;
    message.push(bytes[position]);
  }
  const sum = message.pop();
  return sum === byteSum(message) ? message : undefined;
}

/**
 * The last whole message in `bytes` with this opcode byte and a payload of one of these lengths, and where it ends. Some
 * towers clip the header, so only its last byte is required.
 */
export function findMessage(
  bytes: Uint8Array,
  opcodeByte: number,
  payloadLengths: readonly number[],
): { readonly payload: number[]; readonly end: number } | undefined {
  const start = Uint8Array.of(0x00, opcodeByte, opcodeByte ^ 0xff);
  let found: ReturnType<typeof findMessage>;
  let at = indexOfBytes(bytes, start);
  while (at >= 0) {
    const message = payloadLengths.map((length) => unframe(bytes, at + 1, 1 + length)).find((it) => it);
    if (message) found = { payload: message.slice(1), end: at + 1 + 2 * (message.length + 1) };
    at = indexOfBytes(bytes, start, Math.max(at + 1, found?.end ?? 0));
  }
  return found;
}
