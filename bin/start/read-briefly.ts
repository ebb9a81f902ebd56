import { fstatSync, readSync } from "node:fs";

/** Room for the largest file of ts-morph. Only the part that gets used takes memory. */
let buffer = Buffer.allocUnsafeSlow(16 * 2 ** 20);

/**
 * An open file's bytes, between `head` and `tail`. They last until the next call: taking fresh memory for each of these
 * large files would cost more than reading it.
 */
export function readBriefly(file: number, head: string = "", tail: string = ""): Buffer {
  const { size } = fstatSync(file);
  const room = Buffer.byteLength(head + tail) + size;
  if (room > buffer.length) buffer = Buffer.allocUnsafeSlow(room);
  let end = buffer.write(head);
  for (let done = 0, count = 1; done < size && count > 0; done += count, end += count) {
    count = readSync(file, buffer, end, size - done, done);
  }
  return buffer.subarray(0, end + buffer.write(tail, end));
}
