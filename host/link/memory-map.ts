// What the five slots and the datalog take of the brick's memory.
import type { Chunk, ChunkId } from "../../compiler/bytecode/image.js";
import { CHUNK_COUNTS, DATALOG_ENTRY_BYTES, SLOT_COUNT, type Target } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { MEMORY_MAP_ADDRESS, mapIndexOf } from "../protocol/ram.js";
import type { Cancellable, Link } from "./link.js";
import { readWords, wordsIn } from "./memory.js";

/** The reply takes 1.8 s and cannot be split, so on a poor link it is pieced together from several tries. */
const TIMEOUT_MS = 12_000;
/** The datalog's words follow the last slot's tasks. */
const DATALOG = mapIndexOf(SLOT_COUNT, "task", 0);
const ROOM_WORDS = 4;

/** A link, and what the firmware at its end can do. */
export interface Peer {
  readonly link: Link;
  readonly target: Target;
}

export interface ChunkExtent extends ChunkId {
  readonly address: number;
  readonly length: number;
}

export interface StoredSlot {
  /** Those that are not empty. */
  readonly chunks: readonly ChunkExtent[];
  readonly bytes: number;
}

export interface Room {
  readonly datalogBytes: number;
  readonly freeBytes: number;
}

export interface MemoryMap extends Room {
  readonly slots: readonly StoredSlot[];
}

export async function readMemoryMap(link: Link, options?: Cancellable): Promise<MemoryMap> {
  const words = await readWholeMap(link, options);
  const chunksOf = (slot: number, kind: Chunk["kind"]): ChunkExtent[] =>
    extentsOf(kind, words.slice(mapIndexOf(slot, kind, 0), mapIndexOf(slot + 1, kind, 0) + 1));
  const slots = Array.from({ length: SLOT_COUNT }, (_, slot) => slotOf(chunksOf(slot, "sub"), chunksOf(slot, "task")));
  return { slots, ...roomOf(words.slice(DATALOG)) };
}

/** Slots count from 1. Firmware 2.0 is asked for only the part of the map that is needed, here and below. */
export async function readSlot({ link, target }: Peer, slot: number, options?: Cancellable): Promise<StoredSlot> {
  if (target === "rcx1") return (await readMemoryMap(link, options)).slots[slot - 1];
  const chunksOf = async (kind: Chunk["kind"]): Promise<ChunkExtent[]> =>
    extentsOf(kind, await readPart(link, mapIndexOf(slot - 1, kind, 0), CHUNK_COUNTS[kind] + 1, options));
  return slotOf(await chunksOf("sub"), await chunksOf("task"));
}

/** The length of the task that a start runs. */
export async function readFirstTaskLength(peer: Peer, slot: number, options?: Cancellable): Promise<number> {
  const [start, end] = await readEntries(peer, mapIndexOf(slot - 1, "task", 0), 2, options);
  return end - start;
}

export async function readRoom(peer: Peer, options?: Cancellable): Promise<Room> {
  return roomOf(await readEntries(peer, DATALOG, ROOM_WORDS, options));
}

async function readEntries(peer: Peer, first: number, count: number, options?: Cancellable): Promise<number[]> {
  if (peer.target === "rcx2") return readPart(peer.link, first, count, options);
  return (await readWholeMap(peer.link, options)).slice(first, first + count);
}

function readPart(link: Link, first: number, count: number, options?: Cancellable): Promise<number[]> {
  return readWords(link, MEMORY_MAP_ADDRESS + 2 * first, count, options);
}

async function readWholeMap(link: Link, { signal }: Cancellable = {}): Promise<number[]> {
  return wordsIn(await link.request(instruction("memoryMap"), { signal, timeoutMs: TIMEOUT_MS, mends: true }));
}

/** `addresses` are those of a slot's chunks of one kind, and of what follows them. */
function extentsOf(kind: Chunk["kind"], addresses: readonly number[]): ChunkExtent[] {
  return addresses.slice(0, -1).flatMap((address, number) => {
    // The firmware adds a return to each sub.
    const length = addresses[number + 1] - address - Number(kind === "sub");
    return length > 0 ? [{ kind, number, address, length }] : [];
  });
}

function slotOf(subs: readonly ChunkExtent[], tasks: readonly ChunkExtent[]): StoredSlot {
  const chunks = [...subs, ...tasks];
  return { chunks, bytes: chunks.reduce((sum, { length }) => sum + length, 0) };
}

function roomOf([datalog, , firstFree, top]: readonly number[]): Room {
  // Even a datalog of no size has a header.
  return { datalogBytes: Math.max(0, firstFree - datalog - DATALOG_ENTRY_BYTES), freeBytes: top - firstFree };
}
