// Programs and firmware that are only bytes.
import { seededRandom } from "../../common/random.js";

export function randomBytes(count, seed = 1) {
  const random = seededRandom(seed);
  return Uint8Array.from({ length: count }, () => random() * 256);
}

export function programOf(code) {
  return { target: "rcx1", chunks: [{ kind: "task", number: 0, code }], symbols: [], shared: [], sourceMap: [] };
}

/** The first task of a slot, counted from 0, if it has come whole. */
export function storedCode(machine, slot = 0) {
  const { complete, bytes } = machine.memory.chunk(slot, "task", 0);
  return complete ? bytes : undefined;
}

/** It passes the ROM's checks. The virtual brick takes it for 0328. */
export function firmwareBytes(count = 300) {
  return Buffer.concat([Buffer.from("Do you byte, when I knock?"), randomBytes(count)]).subarray(0, count);
}

export function sRecord(type, address, data = []) {
  const bytes = [data.length + 3, address >> 8, address & 0xff, ...data];
  const sum = ~bytes.reduce((total, byte) => total + byte) & 0xff;
  return `S${type}${Buffer.from([...bytes, sum])
    .toString("hex")
    .toUpperCase()}`;
}

export function sRecords(bytes, { label = "made up", at = 0x8000, entry = 0x8000 } = {}) {
  const lines = [sRecord(0, 0, Buffer.from(label))];
  for (let offset = 0; offset < bytes.length; offset += 16)
    lines.push(sRecord(1, at + offset, bytes.subarray(offset, offset + 16)));
  return `${[...lines, sRecord(9, entry)].join("\n")}\n`;
}

/** A firmware that has only its checksum in common with one of LEGO's. */
export function withSum(sum, count) {
  const bytes = Buffer.concat([firmwareBytes(26)], count);
  for (let at = 26, left = sum - bytes.reduce((a, b) => a + b); left > 0; left -= bytes[at++])
    bytes[at] = Math.min(left, 255);
  return bytes;
}
