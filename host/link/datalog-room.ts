// A brick that cannot make a program's datalog runs on without a word, so a download looks whether it will fit.
import { instructionsIn } from "../../compiler/bytecode/disassemble.js";
import type { Image } from "../../compiler/bytecode/image.js";
import { DATALOG_ENTRY_BYTES } from "../../compiler/bytecode/machine.js";
import type { Program } from "../../compiler/bytecode/program.js";
import type { Cancellable } from "./link.js";
import { type Peer, readRoom } from "./memory-map.js";
import { nextSteps } from "./next-steps.js";
import { ignoreNoReply } from "./problems.js";

export interface DatalogRoom {
  /** What is left once the datalog has been made. Below zero if it cannot be. */
  readonly spareBytes: number;
  readonly warning?: string;
}

/** The program must be on the brick already. If it makes no datalog, or the link is too poor, there is no limit. */
export async function roomBesideDatalog(peer: Peer, program: Program): Promise<DatalogRoom> {
  const needed = datalogBytesOf(program);
  const room = needed > 0 ? await readRoom(peer).catch(ignoreNoReply) : undefined;
  const free = room ? room.freeBytes + room.datalogBytes : Infinity;
  if (needed <= free) return { spareBytes: free - needed };
  const warning =
    `the datalog${program.console ? ", with the lines of console.log," : ""} needs ${needed} bytes, and ${free} are free, ` +
    `so this program cannot make it. ${nextSteps.findMemory}`;
  return { spareBytes: free - needed, warning };
}

/** A datalog outlives its program, and one of another size is another program's. A poor link leaves that untold. */
export async function hasDatalogSizeOf(peer: Peer, program: Program, options: Cancellable): Promise<boolean> {
  const room = await readRoom(peer, options).catch(ignoreNoReply);
  return room === undefined || room.datalogBytes === datalogBytesOf(program);
}

function datalogBytesOf({ chunks }: Image): number {
  const made = chunks.flatMap(({ code }) => instructionsIn(code)).filter(({ op }) => op === "createDatalog");
  return Math.max(0, ...made.map(({ args: [entries] }) => entries)) * DATALOG_ENTRY_BYTES;
}
