// What the five slots and the datalog take of the brick's memory.
import type { Chunk } from "../../compiler/bytecode/image.js";
import { DATALOG_ENTRY_BYTES, SLOT_COUNT, SUB_COUNT, TASK_COUNT } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import type { Link, RequestOptions } from "./link.js";

/** The reply takes 1.8 s and cannot be split, so on a bad link it may never come whole. This allows four tries. */
const PATIENCE_MS = 6500;
const FIRST_TASK = SLOT_COUNT * SUB_COUNT;
const DATALOG = FIRST_TASK + SLOT_COUNT * TASK_COUNT;

export interface StoredChunk extends Pick<Chunk, "kind" | "number"> {
  readonly address: number;
  readonly length: number;
}

export interface StoredSlot {
  /** Those that are not empty. */
  readonly chunks: readonly StoredChunk[];
  readonly bytes: number;
}

export interface MemoryMap {
  readonly slots: readonly StoredSlot[];
  readonly datalogBytes: number;
  readonly freeBytes: number;
}

export async function readMemoryMap(
  link: Link,
  { signal, patienceMs = PATIENCE_MS }: RequestOptions = {},
): Promise<MemoryMap> {
  const reply = Buffer.from(await link.request(instruction("memoryMap"), { signal, patienceMs }));
  const addressAt = (index: number): number => reply.readUInt16BE(2 * index);
  const chunksOf = (kind: Chunk["kind"], first: number, count: number): StoredChunk[] =>
    Array.from({ length: count }, (_, number) => {
      const address = addressAt(first + number);
      // The firmware adds a return to each sub.
      return { kind, number, address, length: addressAt(first + number + 1) - address - Number(kind === "sub") };
    });
  const slots = Array.from({ length: SLOT_COUNT }, (_, slot): StoredSlot => {
    const chunks = [
      ...chunksOf("sub", slot * SUB_COUNT, SUB_COUNT),
      ...chunksOf("task", FIRST_TASK + slot * TASK_COUNT, TASK_COUNT),
    ].filter(({ length }) => length > 0);
    return { chunks, bytes: chunks.reduce((sum, { length }) => sum + length, 0) };
  });
  const [firstFree, top] = [addressAt(DATALOG + 2), addressAt(DATALOG + 3)];
  // Even a datalog of no size has a header.
  const datalogBytes = Math.max(0, firstFree - addressAt(DATALOG) - DATALOG_ENTRY_BYTES);
  return { slots, datalogBytes, freeBytes: top - firstFree };
}

/** Whether the slot's tasks and subs are as long as these. Reading the code itself would take as long as sending it. */
export function hasShapeOf(slot: StoredSlot, chunks: readonly Chunk[]): boolean {
  const wanted = chunks.filter(({ code }) => code.length > 0);
  const isStored = ({ kind, number, code }: Chunk): boolean =>
    slot.chunks.some((it) => it.kind === kind && it.number === number && it.length === code.length);
  return wanted.length === slot.chunks.length && wanted.every(isStored);
}
