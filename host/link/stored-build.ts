// Finds out which build a slot holds, by its content: from its stamp, or by reading code that has none.
import { equalBytes, indexOfBytes } from "../../common/bytes.js";
import { encode } from "../../compiler/bytecode/encoding.js";
import { type Chunk, isSameChunk } from "../../compiler/bytecode/image.js";
import { Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE, fingerprintOf } from "../../compiler/bytecode/program.js";
import { MAX_READ_BYTES } from "../protocol/ram.js";
import {
  answering,
  type Code,
  NAMED_STAMP_LENGTHS,
  NAMES_WORD,
  STAMP,
  type Stamp,
  stampOf,
} from "../protocol/stamp.js";
import { type AskOptions, askStamp } from "./ask-stamp.js";
import type { Cancellable, Link } from "./link.js";
import { readMemory } from "./memory.js";
import type { ChunkExtent, Peer, StoredSlot } from "./memory-map.js";

/** The first of the builds that the selected slot is sure to hold. */
export async function findStored<Build extends Code>(
  peer: Peer,
  slot: StoredSlot,
  builds: readonly Build[],
  options: AskOptions,
): Promise<Build | undefined> {
  const stamped = await findStamped(peer, slot, builds, options);
  if (stamped || peer.target === "rcx1") return stamped;
  for (const build of builds.filter(({ chunks }) => hasLengthsOf(slot, chunks)))
    if (await hasCodeOf(peer.link, slot, build.chunks, options)) return build;
  return undefined;
}

/** The same, by the stamp alone, which also proves that every chunk came whole. */
export async function findStamped<Build extends Code>(
  peer: Peer,
  slot: StoredSlot,
  builds: readonly Build[],
  options: AskOptions,
): Promise<Build | undefined> {
  const candidates = builds.flatMap((build) => {
    const stamp = stampOf(build);
    return stamp && hasLengthsOf(slot, [...build.chunks, stamp]) ? [{ build, stamp }] : [];
  });
  const extent = slot.chunks.find((it) => isSameChunk(it, STAMP));
  if (!extent || candidates.length === 0) return undefined;
  const isStored = await readStamp(peer, extent, candidates[0].stamp, options);
  return candidates.find(({ stamp }) => isStored(stamp))?.build;
}

/** Whether the slot's chunks are as long as the build's, with its stamp or without. That proves nothing of their content. */
export function hasShapeOf(slot: StoredSlot, build: Code): boolean {
  const stamp = stampOf(build);
  return hasLengthsOf(slot, build.chunks) || (stamp !== undefined && hasLengthsOf(slot, [...build.chunks, stamp]));
}

/** Whether the selected slot is sure to hold some program that exports these names. */
export async function exportsNames(
  peer: Peer,
  slot: StoredSlot,
  shared: readonly string[],
  options: AskOptions,
): Promise<boolean> {
  const { link, target } = peer;
  const fingerprint = fingerprintOf(shared);
  const stamp = slot.chunks.find((it) => isSameChunk(it, STAMP) && NAMED_STAMP_LENGTHS.includes(it.length));
  if (target === "rcx1") return stamp !== undefined && (await askStamp(peer, [NAMES_WORD], options))[0] === fingerprint;
  if (stamp) return includes(link, stamp, answering(NAMES_WORD, fingerprint), options);
  // A program publishes its names as it begins, which is in the second task if the first only starts that.
  const publishing = encode(instruction("set", FINGERPRINT_VARIABLE, Source.constant, fingerprint));
  const tasks = slot.chunks.filter(({ kind }) => kind === "task");
  const main = tasks.find(({ length }) => length >= publishing.length);
  return main !== undefined && tasks[0].number === 0 && includes(link, main, publishing, options);
}

function hasLengthsOf(slot: StoredSlot, chunks: readonly Chunk[]): boolean {
  const wanted = chunks.filter(({ code }) => code.length > 0);
  const isStored = (chunk: Chunk): boolean =>
    slot.chunks.some((it) => isSameChunk(it, chunk) && it.length === chunk.code.length);
  return wanted.length === slot.chunks.length && wanted.every(isStored);
}

/** Gives a test of whether a stamp is the stored one. All stamps of one length are of the same kind as `sample`. */
async function readStamp(
  peer: Peer,
  { address, length }: ChunkExtent,
  sample: Stamp,
  options: AskOptions,
): Promise<(stamp: Stamp) => boolean> {
  if (peer.target === "rcx2") {
    const stored = await readMemory(peer.link, address, length, options);
    // A stamp that was begun and never sent may show the bytes of the last one, but it does not run.
    const isWhole = !options.isStopped || (await askStamp(peer, [0], options))[0] >= 0;
    return ({ code }) => isWhole && equalBytes(code, stored);
  }
  if (sample.disturbs && !options.isStopped) return () => false;
  const answers = await askStamp(peer, [...sample.words.keys()], options);
  return ({ words }) => words.every((word, index) => word === answers[index]);
}

/** Reading takes as long as sending, so it ends at the first piece that differs. */
async function hasCodeOf(
  link: Link,
  slot: StoredSlot,
  chunks: readonly Chunk[],
  options: Cancellable,
): Promise<boolean> {
  for (const extent of slot.chunks) {
    const code = chunks.find((it) => isSameChunk(it, extent))?.code ?? new Uint8Array();
    for (let offset = 0; offset < code.length; offset += MAX_READ_BYTES) {
      const piece = code.subarray(offset, offset + MAX_READ_BYTES);
      if (!equalBytes(await readMemory(link, extent.address + offset, piece.length, options), piece)) return false;
    }
  }
  return true;
}

/** Whether the opening of the chunk has these bytes. */
async function includes(
  link: Link,
  chunk: ChunkExtent,
  bytes: readonly number[],
  options: Cancellable,
): Promise<boolean> {
  const opening = await readMemory(link, chunk.address, Math.min(chunk.length, 2 * MAX_READ_BYTES), options);
  return indexOfBytes(opening, Uint8Array.from(bytes)) >= 0;
}
