// User memory: the five slots' tasks and subs, end to end, and then the datalog.

import { concatBytes, viewOf } from "../../../common/bytes.js";
import { decode, lengthOf } from "../../../compiler/bytecode/encoding.js";
import type { Chunk } from "../../../compiler/bytecode/image.js";
import { CHUNK_COUNTS, DATALOG_ENTRY_BYTES, MEMORY_BYTES, SLOT_COUNT } from "../../../compiler/bytecode/machine.js";
import { type Instruction, OPS } from "../../../compiler/bytecode/opcodes.js";
import { DATALOG_HEADER } from "../../../compiler/bytecode/settings.js";
import { ownEntriesOf, type StoredEntry } from "../../protocol/console-lines.js";
import { mapIndexOf } from "../../protocol/ram.js";

export type ChunkKind = Chunk["kind"];

export interface Fetched {
  /** Absent for what the firmware skips. */
  readonly instruction: Instruction | undefined;
  readonly next: number;
}

export class StoredChunk {
  /** The firmware appends a return to each sub, an empty one included. */
  readonly bytes: Uint8Array;
  /** A chunk whose last block has not come takes memory but does not run. */
  complete: boolean = false;
  private readonly fetched: Fetched[] = [];

  constructor(
    kind: ChunkKind,
    readonly length: number,
  ) {
    this.bytes = new Uint8Array(kind === "sub" ? length + 1 : length);
    if (kind === "sub") this.bytes[length] = OPS.return.code;
  }

  get runnable(): boolean {
    return this.complete && this.length > 0;
  }

  fetch(address: number): Fetched {
    this.fetched[address] ??= {
      instruction: decode(this.bytes, address),
      next: address + lengthOf(this.bytes[address]),
    };
    return this.fetched[address];
  }
}

export class Memory {
  /** In the order of the memory map: every slot's subs, then every slot's tasks. */
  private readonly chunks: StoredChunk[] = (["sub", "task"] as const).flatMap((kind) =>
    Array.from({ length: SLOT_COUNT * CHUNK_COUNTS[kind] }, () => new StoredChunk(kind, 0)),
  );
  /** Entry 0 is a header, which counts the entries in use. */
  datalog: Uint8Array = Uint8Array.of(DATALOG_HEADER, 1, 0);
  datalogWords: DataView = viewOf(this.datalog);
  private readonly capacity: number = this.used() + MEMORY_BYTES;

  constructor(readonly start: number) {}

  chunk(slot: number, kind: ChunkKind, number: number): StoredChunk | undefined {
    return number < CHUNK_COUNTS[kind] ? this.chunks[mapIndexOf(slot, kind, number)] : undefined;
  }

  /** Replaces a chunk with an incomplete one of `length` bytes, unless there is no room. */
  allocate(slot: number, kind: ChunkKind, number: number, length: number): StoredChunk | undefined {
    const index = mapIndexOf(slot, kind, number);
    if (this.used() - this.chunks[index].length + length > this.capacity) return undefined;
    this.chunks[index] = new StoredChunk(kind, length);
    return this.chunks[index];
  }

  createDatalog(entries: number): boolean {
    const size = (entries + 1) * DATALOG_ENTRY_BYTES;
    if (this.used() - this.datalog.length + size > this.capacity) return false;
    this.datalog = new Uint8Array(size);
    this.datalogWords = viewOf(this.datalog);
    this.datalog.set([DATALOG_HEADER, 1, 0]);
    return true;
  }

  log(type: number, value: number): boolean {
    const end = this.datalogEnd();
    if (end >= this.datalog.length) return false;
    this.datalog[end] = type;
    this.datalogWords.setInt16(end + 1, value, true);
    this.datalogWords.setUint16(1, end / DATALOG_ENTRY_BYTES + 1, true);
    return true;
  }

  /** The first `most` of them. */
  entries(most: number = Infinity): StoredEntry[] {
    const length = Math.min(most, this.datalogEnd() / DATALOG_ENTRY_BYTES - 1);
    return Array.from({ length }, (_, index) => {
      const at = (index + 1) * DATALOG_ENTRY_BYTES;
      return { type: this.datalog[at], value: this.datalogWords.getInt16(at + 1, true) };
    });
  }

  /** Those of the program's own log, without what `console.log` has put between them. */
  loggedValues(): number[] {
    return ownEntriesOf(this.entries()).map(({ value }) => value);
  }

  /** Each chunk's address; then the datalog's, its next entry's, the first free byte's and the top of memory. */
  map(): number[] {
    let address = this.start;
    const starts = this.chunks.map(({ bytes }) => {
      address += bytes.length;
      return address - bytes.length;
    });
    return [...starts, address, address + this.datalogEnd(), address + this.datalog.length, this.start + this.capacity];
  }

  addressOf(chunk: StoredChunk): number {
    return this.map()[this.chunks.indexOf(chunk)] ?? 0;
  }

  contents(): Uint8Array {
    return concatBytes([...this.chunks.map(({ bytes }) => bytes), this.datalog]);
  }

  private datalogEnd(): number {
    return Math.min(this.datalogWords.getUint16(1, true) * DATALOG_ENTRY_BYTES, this.datalog.length);
  }

  private used(): number {
    return this.chunks.reduce((size, { bytes }) => size + bytes.length, this.datalog.length);
  }
}
