import { type Chunk, isMainTask } from "../../compiler/bytecode/image.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { sizeOfProgram } from "../../compiler/program.js";
import { UserError } from "../../compiler/user-error.js";
import { byteSum, Status } from "./frame.js";
import type { Link } from "./link.js";

/** About a second on the wire: little overhead, and little to repeat. */
const BLOCK_BYTES = 100;
const BLOCK_ATTEMPTS = 3;

export interface Progress {
  readonly sentBytes: number;
  readonly totalBytes: number;
}

export interface TransferOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Replaces the selected slot's tasks and subs. */
export async function sendChunks(
  link: Link,
  chunks: readonly Chunk[],
  { signal, onProgress }: TransferOptions,
): Promise<void> {
  const totalBytes = sizeOfProgram({ chunks });
  let sentBytes = 0;
  onProgress?.({ sentBytes, totalBytes });
  await link.request(instruction("deleteTasks"), { signal });
  await link.request(instruction("deleteSubs"), { signal });
  // The main task goes last, so that a download that breaks off leaves nothing that can be started.
  for (const { kind, number, code } of chunks.toSorted((a, b) => Number(isMainTask(a)) - Number(isMainTask(b)))) {
    const begin = instruction(kind === "task" ? "beginTask" : "beginSub", 0, number, code.length);
    checkStatus((await link.request(begin, { signal }))[0], `${kind} ${number}`);
    for (let offset = 0; offset < code.length; offset += BLOCK_BYTES) {
      const data = code.subarray(offset, offset + BLOCK_BYTES);
      const sequence = offset + data.length === code.length ? 0 : offset / BLOCK_BYTES + 1;
      checkStatus(await sendBlock(link, sequence, data, signal), `${kind} ${number}`);
      sentBytes += data.length;
      onProgress?.({ sentBytes, totalBytes });
    }
  }
}

/** A block whose sum came out wrong is mended by sending it again under the same number. */
async function sendBlock(
  link: Link,
  sequence: number,
  data: Uint8Array,
  signal: AbortSignal | undefined,
): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const [status] = await link.request(instruction("block", sequence, data.length), {
      data: [...data, byteSum(data)],
      signal,
    });
    if (status !== Status.badBlockSum || attempt === BLOCK_ATTEMPTS) return status;
  }
}

function checkStatus(status: number, what: string): void {
  if (status === Status.ok) return;
  if (status === Status.noMemory) {
    throw new UserError(
      `The brick has no room for ${what}. Its five slots and its datalog share one memory, so replace a large program in another slot with a small one.`,
    );
  }
  const causes: Readonly<Record<number, string>> = {
    [Status.badNumber]: "it has no place of that number",
    [Status.badBlockSum]: "a block kept arriving damaged",
    [Status.noDownload]: "it had dropped the download",
  };
  throw new UserError(
    `The brick refused ${what}: ${causes[status] ?? `status ${status}`}. Download the program again.`,
  );
}
