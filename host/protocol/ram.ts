// The layout of the brick's memory. Words are big-endian. The addresses are firmware 2.0's, on an emulated processor.
import type { Chunk } from "../../compiler/bytecode/image.js";
import { CHUNK_COUNTS, SLOT_COUNT, type Target } from "../../compiler/bytecode/machine.js";
import type { Firmware } from "./frame.js";

/** The most that LEGO reads at once. A serial tower falls asleep during a much longer reply. */
export const MAX_READ_BYTES = 150;
/** The lowest address of user memory, which was measured on firmware 1.0 too. */
export const MEMORY_STARTS: Readonly<Record<Target, number>> = { rcx1: 0xceba, rcx2: 0xd65e };
/** The words that a request for the memory map gives. */
export const MEMORY_MAP_ADDRESS = 0xd516;
/** A word for each task. */
export const NEXT_INSTRUCTION_ADDRESSES = 0xd5d2;
/** Firmware 0309 cannot be asked. */
export const VARIABLES_ADDRESSES: Readonly<Record<Firmware, number>> = { "0309": 0, "0328": 0xc998, "0332": 0xc996 };

/** A chunk's word in the memory map, which lists every slot's subs, then every slot's tasks, and then the datalog. */
export function mapIndexOf(slot: number, kind: Chunk["kind"], number: number): number {
  return (kind === "sub" ? 0 : SLOT_COUNT * CHUNK_COUNTS.sub) + slot * CHUNK_COUNTS[kind] + number;
}
