// Reading the RAM of a brick with firmware 2.0.
import { viewOf } from "../../common/bytes.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { MAX_READ_BYTES } from "../protocol/ram.js";
import { transferBytes } from "./blocks.js";
import type { Cancellable, Link } from "./link.js";

/** In as many pieces as the link needs. None splits a word, which may change between two requests. */
export async function readMemory(
  link: Link,
  address: number,
  count: number,
  { signal }: Cancellable = {},
): Promise<Uint8Array> {
  const bytes: number[] = [];
  while (bytes.length < count) {
    const length = Math.min(transferBytes(link, MAX_READ_BYTES) & ~1, count - bytes.length);
    bytes.push(...(await link.request(instruction("readMemory", address + bytes.length, length), { signal })));
  }
  return Uint8Array.from(bytes);
}

export async function readWords(link: Link, address: number, count: number, options?: Cancellable): Promise<number[]> {
  return wordsIn(await readMemory(link, address, 2 * count, options));
}

export function wordsIn(bytes: Uint8Array | readonly number[]): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length / 2 }, (_, index) => view.getUint16(2 * index));
}
