import { UserError } from "../../common/user-error.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { DATALOG_HEADER, LOG_TYPES } from "../../compiler/bytecode/settings.js";
import { MAX_READ_BYTES } from "../protocol/ram.js";
import { pieceBytes, type TransferOptions } from "./blocks.js";
import type { Link } from "./link.js";
import { NoReplyError } from "./problems.js";

/** Unlike a block, a piece that is not getting through can be asked for again at a smaller size. */
const LARGE_PIECE_BYTES = 30;
const SMALL_PIECE_PATIENCE_MS = 12_000;
/** A piece differs in length from so many before it, so that a late reply to one of them does not fit. */
const DISTINCT_PIECES = 3;

export interface DatalogEntry {
  readonly source: keyof typeof LOG_TYPES;
  /** Of the variable or the timer from 0, or of the input from 1. */
  readonly number: number;
  readonly value: number;
}

export async function readDatalog(link: Link, { signal, onProgress }: TransferOptions = {}): Promise<DatalogEntry[]> {
  const read = async (first: number, count: number): Promise<Buffer> => {
    const bytes = count * DATALOG_ENTRY_BYTES;
    const patienceMs = bytes > LARGE_PIECE_BYTES ? 0 : SMALL_PIECE_PATIENCE_MS;
    // A range that is not there gets an empty reply.
    const options = { signal, patienceMs, replyLengths: [bytes, 0] };
    return Buffer.from(await link.request(instruction("readDatalog", first, count), options));
  };
  // The header counts itself.
  const header = await read(0, 1);
  const counted = header[0] === DATALOG_HEADER ? header.readUInt16LE(1) - 1 : 0;
  const total = Math.max(0, Math.min(counted, Math.floor(MEMORY_BYTES / DATALOG_ENTRY_BYTES)));

  const entries: DatalogEntry[] = [];
  const counts = [1];
  while (entries.length < total) {
    const most = Math.floor(pieceBytes(link, MAX_READ_BYTES) / DATALOG_ENTRY_BYTES);
    let count = Math.min(most, total - entries.length);
    while (count > 1 && counts.slice(-DISTINCT_PIECES).includes(count)) count--;
    counts.push(count);
    const piece = await read(1 + entries.length, count).catch((error: unknown) => {
      if (!(error instanceof NoReplyError) || count * DATALOG_ENTRY_BYTES <= LARGE_PIECE_BYTES) throw error;
    });
    if (!piece) continue;
    if (piece.length === 0)
      throw new UserError("The datalog was replaced while it was being read. Stop the program, and read it again.");
    for (let at = 0; at < piece.length; at += DATALOG_ENTRY_BYTES)
      entries.push(entryOf(piece[at], piece.readInt16LE(at + 1)));
    onProgress?.({ sentBytes: entries.length * DATALOG_ENTRY_BYTES, totalBytes: total * DATALOG_ENTRY_BYTES });
  }
  return entries;
}

function entryOf(type: number, value: number): DatalogEntry {
  const sources = Object.keys(LOG_TYPES) as DatalogEntry["source"][];
  const source = sources.findLast((it) => LOG_TYPES[it] <= type) ?? "variable";
  return { source, number: type - LOG_TYPES[source] + Number(source === "input"), value };
}
