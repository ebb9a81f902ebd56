// Reads firmware from Motorola S-records, and makes the checks that the ROM will make, before anything is erased.
import { fromHex } from "@exodus/bytes/hex.js";
import { latin1toString } from "@exodus/bytes/single-byte.js";
import { UserError } from "../../common/user-error.js";
import { byteSum, FIRMWARE_TARGETS, type Firmware } from "./frame.js";

const LOAD_ADDRESS = 0x8000;
/** The registers that drive the motors begin here. */
const END_OF_RAM = 0xf000;
/** The ROM sums only this much of an image, and searches only this much for `PASSWORD`. */
export const CHECKED_BYTES = 0x4c00;
const PASSWORD = "Do you byte, when I knock?";
/** The label of firmware 0309, whose file is padded with zeros. */
const PADDED_LABEL = "?LIB_VERSION_L00";
const LEGO_SUMS: Readonly<Record<Firmware, number>> = { "0309": 0xc278, "0328": 0x544c, "0332": 0x2f8e };
/** Firmware 0328 and 0332 have no gaps, and are longer than the part that is summed. */
const LEGO_RCX2_BYTES = 24_944;
/** By a record's type. There is no type 4. */
const ADDRESS_BYTES: readonly number[] = [2, 2, 3, 4, 0, 2, 3, 4, 3, 2];

export interface FirmwareImage {
  readonly bytes: Uint8Array;
  readonly entry: number;
  readonly sum: number;
}

interface SRecord {
  readonly type: number;
  readonly address: number;
  readonly data: Uint8Array;
}

export function firmwareSum(bytes: Uint8Array): number {
  return bytes.subarray(0, CHECKED_BYTES).reduce((sum, byte) => sum + byte, 0) & 0xffff;
}

export function hasPassword(bytes: Uint8Array): boolean {
  return latin1toString(bytes.subarray(0, CHECKED_BYTES)).includes(PASSWORD);
}

/** Which of LEGO's firmwares has this checksum, if any. */
export function legoVersionOf(sum: number): Firmware | undefined {
  return (Object.keys(LEGO_SUMS) as Firmware[]).find((version) => LEGO_SUMS[version] === sum);
}

const refuse = (cause: string): UserError =>
  new UserError(`${cause}. Use a fresh copy of LEGO's firmware, such as firm0328.lgo.`);
const hexAddress = (address: number): string => address.toString(16).toUpperCase().padStart(4, "0");

export function parseFirmware(text: string): FirmwareImage {
  // DOS ends a text with Ctrl-Z.
  const lines = text
    .split("\x1a")[0]
    .split(/\r\n|\r|\n/)
    .map((line) => line.trim());
  if (!/^S\d[\da-f]{2}/i.test(lines.find((line) => line) ?? "")) throw refuse("This is not a firmware file");
  const image = new Uint8Array(END_OF_RAM - LOAD_ADDRESS);
  const filled = new Uint8Array(image.length);
  let label = "";
  let length = 0;
  let entry: number | undefined;

  for (const [index, line] of lines.entries()) {
    if (!line) continue;
    const { type, address, data } = parseRecord(line, index + 1);
    if (type === 0) label = latin1toString(data).split("\0")[0];
    else if (type >= 7) entry = address;
    if (type < 1 || type > 3) continue;
    const start = address - LOAD_ADDRESS;
    const end = start + data.length;
    if (start < 0 || end > image.length)
      throw refuse(`Line ${index + 1} is for address ${hexAddress(address)}, so this is not firmware for an RCX`);
    if (filled.subarray(start, end).includes(1)) throw refuse(`Line ${index + 1} fills an address a second time`);
    image.set(data, start);
    filled.fill(1, start, end);
    length = Math.max(length, end);
  }

  if (entry === undefined) throw refuse("The file is cut short: it has no closing record");
  if (label === PADDED_LABEL) length = image.findLastIndex((byte) => byte !== 0) + 1;
  const bytes = image.subarray(0, length);
  if (!hasPassword(bytes)) throw refuse("This is not firmware for an RCX: it lacks the text that the brick looks for");
  if (entry < LOAD_ADDRESS || entry >= LOAD_ADDRESS + length)
    throw refuse(`The firmware starts at address ${hexAddress(entry)}, which lies outside it`);
  const sum = firmwareSum(bytes);
  const version = legoVersionOf(sum);
  if (version && FIRMWARE_TARGETS[version] === "rcx2" && (length !== LEGO_RCX2_BYTES || filled.indexOf(0) !== length))
    throw refuse(`The file begins as firmware ${version} does, but lines are missing or added`);
  return { bytes, entry, sum };
}

function parseRecord(line: string, number: number): SRecord {
  const [, digit, pairs] = /^S([0-35-9])([\da-f]*)$/i.exec(line) ?? [];
  if (digit === undefined) throw refuse(`Line ${number} is damaged: it is not an S-record`);
  const type = Number(digit);
  const count = Number.parseInt(pairs.slice(0, 2), 16);
  const addressBytes = ADDRESS_BYTES[type];
  if (pairs.length !== 2 * (count + 1) || count <= addressBytes)
    throw refuse(`Line ${number} is cut short or damaged: its length is wrong`);
  const bytes = fromHex(pairs);
  if (byteSum(bytes) !== 0xff) throw refuse(`Line ${number} is damaged: its checksum is wrong`);
  const address = Number.parseInt(pairs.slice(2, 2 + 2 * addressBytes), 16);
  return { type, address, data: bytes.subarray(1 + addressBytes, -1) };
}
