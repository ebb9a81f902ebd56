import { globalsUsed } from "../compiler/bytecode/disassemble.js";
import { GLOBAL_COUNT, MEMORY_BYTES } from "../compiler/bytecode/machine.js";
import { overflowWarnings } from "../compiler/overflow.js";
import { type Program, sizeOfProgram } from "../compiler/program.js";
import type { Brick, DownloadOptions } from "../host/link/brick.js";

export function printJson(value: object): void {
  console.log(JSON.stringify(value));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeSize(program: Program): string {
  const size = sizeOfProgram(program);
  const subs = program.chunks.filter(({ kind }) => kind === "sub").length;
  const parts = counted(program.chunks.length - subs, "task") + (subs > 0 ? ` and ${counted(subs, "sub")}` : "");
  return `${counted(size, "byte")} for ${program.target}, ${Math.ceil((100 * size) / MEMORY_BYTES)}% of the brick's memory, in ${parts}`;
}

export function describeImage(program: Program): string {
  return `${describeSize(program)}, with ${globalsUsed(program.chunks, program.symbols)} of ${GLOBAL_COUNT} variables`;
}

export function warnOfOverflows(program: Program): void {
  for (const warning of overflowWarnings(program)) console.error(`warning: ${warning}`);
}

/** Downloads with a progress bar on standard error, and gives the slot. */
export async function downloadWithProgress(brick: Brick, program: Program, options: DownloadOptions): Promise<number> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: "Downloading [{bar}] {percentage}%  {value}/{total} bytes",
    stream: process.stderr,
    barsize: 30,
    noTTYOutput: true,
    // It would end the process on Ctrl-C, or write terminal codes into a log.
    gracefulExit: false,
    linewrap: true,
  });
  bar.start(sizeOfProgram(program), 0);
  try {
    return await brick.download(program, { ...options, onProgress: ({ sentBytes }) => bar.update(sentBytes) });
  } finally {
    bar.stop();
  }
}
