// Sends the bytes of a task, a sub or a firmware in numbered blocks, as large as the link's error rate allows.
import { encode } from "../../compiler/bytecode/encoding.js";
import { type Instruction, instruction } from "../../compiler/bytecode/opcodes.js";
import { BYTE_MS, byteSum, frameLength, Status } from "../protocol/frame.js";
import { type Avoided, hasFalseFrame } from "./false-frames.js";
import type { Cancellable, Link } from "./link.js";

/** The maximum is what firmware downloads use on real towers. Under the minimum, a block is mostly its own framing. */
const BLOCK_BYTES = { min: 16, max: 200 } as const;
/** Makes a block's frame about half as long as the stretches between failures. */
const CLEAN_BYTES_PER_BYTE = 10;
/**
 * A block is retried for as long as beginning again would take, within these limits. Early on, one that is too large to
 * get through a poor link is given up after two tries.
 */
const TIMEOUT_MS = { small: 10_000, max: 30_000 } as const;
const SMALL_BLOCK_BYTES = 64;
const BAD_SUM_ATTEMPTS = 3;

export interface Progress {
  readonly sentBytes: number;
  readonly totalBytes: number;
}

export interface TransferOptions extends Cancellable {
  readonly onProgress?: (progress: Progress) => void;
}

export interface BlockOptions extends Cancellable {
  readonly maxBlocks: number;
  /** Firmware takes a block again after a wrong sum. The ROM is said to lose count. */
  readonly retriesBadSum: boolean;
  readonly onSent: (bytes: number) => void;
}

interface Block {
  readonly request: Instruction;
  /** Its bytes, and then their sum. */
  readonly data: readonly number[];
}

/** How many bytes to carry in the next request or reply. */
export function transferBytes({ wire }: Link, max: number): number {
  return Math.min(Math.max(BLOCK_BYTES.min, Math.floor(wire.cleanBytes / CLEAN_BYTES_PER_BYTE)), max);
}

/**
 * Gives the first status that is not `ok`, if there is one. A retry repeats the same bytes, so the size changes only
 * between blocks. After a failure nobody knows what the brick has stored, and the caller has to begin again.
 */
export async function sendBlocks(link: Link, bytes: Uint8Array, options: BlockOptions): Promise<number> {
  const { signal, maxBlocks, retriesBadSum, onSent } = options;
  const startMs = link.transport.now();
  for (let offset = 0, count = 0; offset < bytes.length; count++) {
    const rest = bytes.subarray(offset);
    const min = Math.ceil(rest.length / Math.max(1, maxBlocks - count));
    const size = Math.max(transferBytes(link, BLOCK_BYTES.max), min);
    const { request, data } = nextBlock(rest, { min, max: size }, count + 1);
    const minMs = size <= SMALL_BLOCK_BYTES ? TIMEOUT_MS.small : 1.5 * frameLength(data.length) * BYTE_MS;
    const timeoutMs = Math.min(Math.max(link.transport.now() - startMs, minMs), TIMEOUT_MS.max);
    let status: number = Status.badBlockSum;
    for (let left = retriesBadSum ? BAD_SUM_ATTEMPTS : 1; left > 0 && status === Status.badBlockSum; left--) {
      [status] = await link.request(request, { data, timeoutMs, signal });
    }
    if (status !== Status.ok) return status;
    offset += data.length - 1;
    onSent(offset);
  }
  return Status.ok;
}

function blockOf(rest: Uint8Array, length: number, number: number): Block {
  const content = rest.subarray(0, length);
  const request = instruction("block", content.length === rest.length ? 0 : number, content.length);
  return { request, data: [...content, byteSum(content)] };
}

/** The longest block within `sizes` that has no false frame and lets the next have none, or else the longest of all. */
function nextBlock(rest: Uint8Array, sizes: { readonly min: number; readonly max: number }, number: number): Block {
  // Blocks are small when the link is poor, and only then is a harmless false frame worth a shorter block.
  const choices: readonly Avoided[] = sizes.max <= SMALL_BLOCK_BYTES ? ["all", "harmful"] : ["harmful"];
  for (const avoided of choices) {
    const isSafe = ({ request, data }: Block): boolean => !hasFalseFrame([...encode(request), ...data], avoided);
    for (let length = Math.min(sizes.max, rest.length); length >= sizes.min; length--) {
      const block = blockOf(rest, length, number);
      if (isSafe(block) && isSafe(blockOf(rest.subarray(length), sizes.min + 1, number + 1))) return block;
    }
  }
  return blockOf(rest, sizes.max, number);
}
