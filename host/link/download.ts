import { UserError } from "../../common/user-error.js";
import { type Chunk, isMainTask } from "../../compiler/bytecode/image.js";
import { DATALOG_ENTRY_BYTES } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { type Program, sizeOfProgram } from "../../compiler/bytecode/program.js";
import { Status } from "../protocol/frame.js";
import { type BlockOptions, sendBlocks, type TransferOptions } from "./blocks.js";
import type { Cancellable, Link } from "./link.js";
import { type MemoryMap, readMemoryMap } from "./memory-map.js";
import { ignoreNoReply, LinkError, NoReplyError } from "./problems.js";

/** Firmware 0309 counts a chunk's blocks in one byte. */
const MAX_BLOCKS = 255;
const CHUNK_ATTEMPTS = 4;

const REFUSALS: Readonly<Record<number, string>> = {
  [Status.badNumber]: "it has no place of that number",
  [Status.badBlockSum]: "a block kept arriving damaged",
  [Status.noDownload]: "it had dropped the download",
};

function refused({ kind, number }: Chunk, status: number): UserError {
  const cause = REFUSALS[status] ?? `status ${status}`;
  return new UserError(`The brick refused ${kind} ${number}: ${cause}. Download the program again.`);
}

export async function emptySelectedSlot(link: Link, { signal }: Cancellable = {}): Promise<void> {
  await link.request(instruction("deleteTasks"), { signal });
  await link.request(instruction("deleteSubs"), { signal });
}

/** Replaces the selected slot's tasks and subs. */
export async function sendChunks(link: Link, chunks: readonly Chunk[], options: TransferOptions): Promise<void> {
  const { signal, onProgress } = options;
  const totalBytes = sizeOfProgram({ chunks });
  let doneBytes = 0;
  let sentBytes = 0;
  // A chunk that is begun again does not set the progress back.
  const onSent = (bytes: number): void => {
    sentBytes = Math.max(sentBytes, doneBytes + bytes);
    onProgress?.({ sentBytes, totalBytes });
  };
  signal?.throwIfAborted();
  await emptySelectedSlot(link);
  let status: number = Status.ok;
  try {
    onSent(0);
    // The main task goes last, so that a download that breaks off leaves nothing that can be started.
    for (const chunk of chunks.toSorted((a, b) => Number(isMainTask(a)) - Number(isMainTask(b)))) {
      status = await sendChunk(link, chunk, { signal, onSent, maxBlocks: MAX_BLOCKS, retriesBadSum: true });
      if (status !== Status.ok) throw refused(chunk, status);
      doneBytes += chunk.code.length;
    }
  } catch (error) {
    // A partial download would take memory and look like a program, so it is erased.
    if (!(error instanceof LinkError)) await emptySelectedSlot(link).catch(() => undefined);
    if (status !== Status.noMemory) throw error;
    throw memoryFull(totalBytes, await readMemoryMap(link, { signal }).catch(ignoreNoReply));
  }
}

async function sendChunk(link: Link, { kind, number, code }: Chunk, options: BlockOptions): Promise<number> {
  const begin = instruction(kind === "task" ? "beginTask" : "beginSub", 0, number, code.length);
  for (let attempt = 1; ; attempt++) {
    const [begun] = await link.request(begin, { signal: options.signal });
    if (begun !== Status.ok) return begun;
    try {
      const status = await sendBlocks(link, code, options);
      if (status !== Status.noDownload || attempt === CHUNK_ATTEMPTS) return status;
    } catch (error) {
      if (!(error instanceof NoReplyError) || attempt === CHUNK_ATTEMPTS) throw error;
    }
  }
}

/** A brick that cannot make a program's datalog runs on without a word, so this says when the one for its lines will not fit. */
export async function consoleWarningFor(
  link: Link,
  program: Program,
  { signal }: Cancellable,
): Promise<string | undefined> {
  if (!program.console) return undefined;
  const map = await readMemoryMap(link, { signal }).catch(ignoreNoReply);
  const needed = program.console.capacity * DATALOG_ENTRY_BYTES;
  if (!map || needed <= map.freeBytes + map.datalogBytes) return undefined;
  return (
    `the datalog, with the lines of console.log, needs ${needed} bytes, and ${map.freeBytes + map.datalogBytes} are free, ` +
    'so this program cannot make it. See what the other slots hold with "rcxc info", and free one with "rcxc clear --slot N".'
  );
}

function memoryFull(neededBytes: number, map: MemoryMap | undefined): UserError {
  const problem = `The brick's memory is full: the program needs ${neededBytes} bytes`;
  if (!map)
    return new UserError(
      `${problem}. See what the other slots hold with "rcxc info", and free one with "rcxc clear --slot N".`,
    );
  const users = [
    ...map.slots.map(({ bytes }, index) => ({ name: `slot ${index + 1}`, flag: `--slot ${index + 1}`, bytes })),
    { name: "the datalog", flag: "--datalog", bytes: map.datalogBytes },
  ].filter(({ bytes }) => bytes > 0);
  const [largest] = users.toSorted((a, b) => b.bytes - a.bytes);
  const uses = users.map(({ name, bytes }) => `${name} (${bytes} bytes)`).join(", ");
  const nextStep = largest
    ? `The rest is used by ${uses}. Free some, as with "rcxc clear ${largest.flag}", and download again.`
    : "Make it smaller.";
  return new UserError(`${problem}, and ${map.freeBytes} are free. ${nextStep}`);
}
