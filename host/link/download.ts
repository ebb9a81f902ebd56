// Replaces the selected slot's program, sending only the chunks that differ from the build that it holds.
import { equalBytes } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { type Chunk, type ChunkId, isMainTask, isSameChunk } from "../../compiler/bytecode/image.js";
import type { Target } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { Status } from "../protocol/frame.js";
import { type Code, STAMP, stampOf } from "../protocol/stamp.js";
import { type BlockOptions, sendBlocks, type TransferOptions } from "./blocks.js";
import type { Cancellable, Link } from "./link.js";
import { type MemoryMap, type Peer, readMemoryMap, readSlot } from "./memory-map.js";
import { nextSteps } from "./next-steps.js";
import { ignoreNoReply, LinkError, NoReplyError } from "./problems.js";
import { findStamped } from "./stored-build.js";

/** Firmware 0309 counts a chunk's blocks in one byte. */
const MAX_BLOCKS = 255;
const CHUNK_ATTEMPTS = 4;
/** Finding out what a slot holds takes as long as sending this many bytes. */
const LOOKUP_BYTES: Readonly<Record<Target, number>> = { rcx1: 290, rcx2: 140 };
const MAX_UNSTAMPED_BYTES = 100;
/** A program this many times as large is looked for even if it is new here, since another computer may have sent it. */
const CHEAP_LOOKUP = 12;
/** The length of a task that has been begun and never sent. It cannot run. */
export const SPOILT_BYTES = 1;
const MAIN: ChunkId = { kind: "task", number: 0 };

const REFUSALS: Readonly<Record<number, string>> = {
  [Status.badNumber]: "it has no place of that number",
  [Status.badBlockSum]: "a block kept arriving damaged",
  [Status.noDownload]: "it had dropped the download",
};

class NoMemory extends Error {}

export async function emptySelectedSlot(link: Link, { signal }: Cancellable = {}): Promise<void> {
  await link.request(instruction("deleteTasks"), { signal });
  await link.request(instruction("deleteSubs"), { signal });
}

/**
 * The build that the stopped brick holds in its selected slot, if it is one of `earlier` or the program itself, and if
 * knowing that can save time. `slot` gives the slot's number.
 */
export async function findReusable(
  peer: Peer,
  slot: () => Promise<number>,
  program: Code,
  earlier: readonly Code[],
  { signal }: Cancellable,
): Promise<Code | undefined> {
  const size = sizeOfProgram(program);
  const cost = LOOKUP_BYTES[peer.target];
  const savingBy = (build: Code): number => size - sizeOfProgram({ chunks: chunksToSend(program, build) });
  // No recording shows a single chunk being deleted, so a build with one that the program lacks is of no use.
  const isWithin = ({ chunks }: Code): boolean =>
    chunks.every((it) => program.chunks.some((own) => isSameChunk(own, it)));
  const useful = earlier.filter((build) => isWithin(build) && savingBy(build) > cost);
  if (!stampOf(program) || (useful.length === 0 && size < CHEAP_LOOKUP * cost)) return undefined;
  const stored = await readSlot(peer, await slot(), { signal }).catch(ignoreNoReply);
  return stored && findStamped(peer, stored, [program, ...useful], { signal, isStopped: true });
}

/** The main task goes last, and with any change, so that a download that breaks off leaves nothing that can be started. */
function chunksToSend({ chunks }: Code, stored: Code | undefined): Chunk[] {
  const isStored = (chunk: Chunk): boolean =>
    stored?.chunks.some((it) => isSameChunk(it, chunk) && equalBytes(it.code, chunk.code)) ?? false;
  const differing = chunks.filter((chunk) => !isStored(chunk));
  if (differing.length === 0) return [];
  return [...differing.filter((chunk) => !isMainTask(chunk)), ...chunks.filter(isMainTask)];
}

/** `stored` is what the slot is known to hold. Says whether anything was changed. */
export async function sendProgram(
  link: Link,
  program: Code,
  stored: Code | undefined,
  options: TransferOptions,
): Promise<boolean> {
  const { signal } = options;
  const chunks = chunksToSend(program, stored);
  if (stored && chunks.length === 0) return false;
  signal?.throwIfAborted();
  if (stored) for (const chunk of [MAIN, STAMP]) await begin(link, chunk, SPOILT_BYTES);
  else await emptySelectedSlot(link);
  try {
    await sendChunks(link, chunks, options);
    return true;
  } catch (error) {
    // A partial download would take memory and look like a program, so it is erased.
    if (!(error instanceof LinkError)) await emptySelectedSlot(link).catch(() => undefined);
    if (!(error instanceof NoMemory)) throw error;
  }
  // Chunks that were yet to shrink may have been in the way.
  if (stored) return sendProgram(link, program, undefined, options);
  throw memoryFull(sizeOfProgram(program), await readMemoryMap(link, { signal }).catch(ignoreNoReply));
}

/** Firmware 2.0 gives a small program back as quickly as it would a stamp. Names are read from a stamp alone. */
export function needsStamp(target: Target, program: Code): boolean {
  return target === "rcx1" || program.shared.length > 0 || sizeOfProgram(program) > MAX_UNSTAMPED_BYTES;
}

/** The program is whole by now, so it does without a stamp that finds no room or does not get through. */
export async function sendStamp(link: Link, stamp: Chunk): Promise<boolean> {
  return (await sendChunk(link, stamp, { onSent: () => undefined }).catch(ignoreNoReply)) === Status.ok;
}

async function sendChunks(
  link: Link,
  chunks: readonly Chunk[],
  { signal, onProgress }: TransferOptions,
): Promise<void> {
  const totalBytes = sizeOfProgram({ chunks });
  let doneBytes = 0;
  let sentBytes = 0;
  // A chunk that is begun again does not set the progress back.
  const onSent = (bytes: number): void => {
    sentBytes = Math.max(sentBytes, doneBytes + bytes);
    onProgress?.({ sentBytes, totalBytes });
  };
  onSent(0);
  for (const chunk of chunks) {
    const status = await sendChunk(link, chunk, { signal, onSent });
    if (status !== Status.ok) throw status === Status.noMemory ? new NoMemory() : refused(chunk, status);
    doneBytes += chunk.code.length;
  }
}

async function sendChunk(link: Link, chunk: Chunk, options: Pick<BlockOptions, "signal" | "onSent">): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const begun = await begin(link, chunk, chunk.code.length, options);
    if (begun !== Status.ok) return begun;
    try {
      const status = await sendBlocks(link, chunk.code, { ...options, maxBlocks: MAX_BLOCKS, retriesBadSum: true });
      if (status !== Status.noDownload || attempt === CHUNK_ATTEMPTS) return status;
    } catch (error) {
      if (!(error instanceof NoReplyError) || attempt === CHUNK_ATTEMPTS) throw error;
    }
  }
}

async function begin(
  link: Link,
  { kind, number }: ChunkId,
  length: number,
  { signal }: Cancellable = {},
): Promise<number> {
  const [status] = await link.request(instruction(kind === "task" ? "beginTask" : "beginSub", 0, number, length), {
    signal,
  });
  return status;
}

function refused({ kind, number }: Chunk, status: number): UserError {
  const cause = REFUSALS[status] ?? `status ${status}`;
  return new UserError(`The brick refused ${kind} ${number}: ${cause}. Download the program again.`);
}

function memoryFull(neededBytes: number, map: MemoryMap | undefined): UserError {
  const problem = `The brick's memory is full: the program needs ${neededBytes} bytes`;
  if (!map) return new UserError(`${problem}. ${nextSteps.findMemory}`);
  const users = [
    ...map.slots.map(({ bytes }, index) => ({ name: `slot ${index + 1}`, slot: index + 1, bytes })),
    { name: "the datalog", slot: undefined, bytes: map.datalogBytes },
  ].filter(({ bytes }) => bytes > 0);
  const [largest] = users.toSorted((a, b) => b.bytes - a.bytes);
  const uses = users.map(({ name, bytes }) => `${name} (${bytes} bytes)`).join(", ");
  const nextStep = largest
    ? `The rest is used by ${uses}. ${nextSteps.freeMemory(largest.slot)}, and download again.`
    : "Make it smaller.";
  return new UserError(`${problem}, and ${map.freeBytes} are free. ${nextStep}`);
}
