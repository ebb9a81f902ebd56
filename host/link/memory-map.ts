// What the five slots and the datalog take of the brick's memory.
import { viewOf } from "../../common/bytes.js";
import { type Chunk, type ChunkId, isSameChunk } from "../../compiler/bytecode/image.js";
import { CHUNK_COUNTS, DATALOG_ENTRY_BYTES, SLOT_COUNT } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { mapIndexOf } from "../protocol/ram.js";
import type { Link, RequestOptions } from "./link.js";

/** The reply takes 1.8 s and cannot be split, so on a bad link it may never come whole. This allows four tries. */
const TIMEOUT_MS = 6500;
/** The datalog's words follow the last slot's tasks. */
const DATALOG = mapIndexOf(SLOT_COUNT, "task", 0);

export interface ChunkExtent extends ChunkId {
  readonly address: number;
  readonly length: number;
}

export interface StoredSlot {
  /** Those that are not empty. */
  readonly chunks: readonly ChunkExtent[];
  readonly bytes: number;
}

export interface MemoryMap {
  readonly slots: readonly StoredSlot[];
  readonly datalogBytes: number;
  readonly freeBytes: number;
}

export async function readMemoryMap(
  link: Link,
  { signal, timeoutMs = TIMEOUT_MS }: RequestOptions = {},
): Promise<MemoryMap> {
  const reply = viewOf(await link.request(instruction("memoryMap"), { signal, timeoutMs }));
  const addressAt = (index: number): number => reply.getUint16(2 * index);
  const chunksOf = (slot: number, kind: Chunk["kind"]): ChunkExtent[] =>
    Array.from({ length: CHUNK_COUNTS[kind] }, (_, number) => {
      const index = mapIndexOf(slot, kind, number);
      const address = addressAt(index);
      // The firmware adds a return to each sub.
      return { kind, number, address, length: addressAt(index + 1) - address - Number(kind === "sub") };
    });
  const slots = Array.from({ length: SLOT_COUNT }, (_, slot): StoredSlot => {
    const chunks = [...chunksOf(slot, "sub"), ...chunksOf(slot, "task")].filter(({ length }) => length > 0);
    return { chunks, bytes: chunks.reduce((sum, { length }) => sum + length, 0) };
  });
  const firstFree = addressAt(DATALOG + 2);
  const top = addressAt(DATALOG + 3);
  // Even a datalog of no size has a header.
  const datalogBytes = Math.max(0, firstFree - addressAt(DATALOG) - DATALOG_ENTRY_BYTES);
  return { slots, datalogBytes, freeBytes: top - firstFree };
}

/** Whether the slot's tasks and subs are as long as these. Reading the code itself would take as long as sending it. */
export function hasShapeOf(slot: StoredSlot, chunks: readonly Chunk[]): boolean {
  const wanted = chunks.filter(({ code }) => code.length > 0);
  const isStored = (chunk: Chunk): boolean =>
    slot.chunks.some((it) => isSameChunk(it, chunk) && it.length === chunk.code.length);
  return wanted.length === slot.chunks.length && wanted.every(isStored);
}
