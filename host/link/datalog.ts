import { viewOf } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { DATALOG_HEADER, LOG_TYPES } from "../../compiler/bytecode/settings.js";
import { ownEntriesOf, type StoredEntry } from "../protocol/console-lines.js";
import { MAX_READ_BYTES } from "../protocol/ram.js";
import { type TransferOptions, transferBytes } from "./blocks.js";
import type { Link } from "./link.js";
import { ignoreNoReply } from "./problems.js";

/** A large read gets one attempt, since unlike a block it can be repeated at a smaller size. */
const isLarge = (entries: number): boolean => entries * DATALOG_ENTRY_BYTES > 30;
const SMALL_READ_TIMEOUT_MS = 12_000;
/** A read differs in length from this many before it, so that a late reply to one of them does not fit. */
const DISTINCT_LENGTHS = 3;

export interface DatalogEntry {
  readonly source: keyof typeof LOG_TYPES;
  /** Of the variable or the timer from 0, or of the input from 1. */
  readonly number: number;
  readonly value: number;
}

/** All of it, with the entries of `console.log`. */
export async function readDatalog(link: Link, { signal, onProgress }: TransferOptions = {}): Promise<StoredEntry[]> {
  const read = async (first: number, count: number): Promise<DataView> => {
    const timeoutMs = isLarge(count) ? 0 : SMALL_READ_TIMEOUT_MS;
    return viewOf(await link.request(instruction("readDatalog", first, count), { signal, timeoutMs }));
  };
  // The header counts itself.
  const header = await read(0, 1);
  const counted = header.byteLength > 0 && header.getUint8(0) === DATALOG_HEADER ? header.getUint16(1, true) - 1 : 0;
  const total = Math.max(0, Math.min(counted, Math.floor(MEMORY_BYTES / DATALOG_ENTRY_BYTES)));

  const entries: StoredEntry[] = [];
  const counts = [1];
  while (entries.length < total) {
    const max = Math.floor(transferBytes(link, MAX_READ_BYTES) / DATALOG_ENTRY_BYTES);
    let count = Math.min(max, total - entries.length);
    while (count > 1 && counts.slice(-DISTINCT_LENGTHS).includes(count)) count--;
    counts.push(count);
    const reading = read(1 + entries.length, count);
    const reply = await (isLarge(count) ? reading.catch(ignoreNoReply) : reading);
    if (!reply) continue;
    if (reply.byteLength === 0)
      throw new UserError("The datalog was replaced while it was being read. Stop the program, and read it again.");
    for (let at = 0; at < reply.byteLength; at += DATALOG_ENTRY_BYTES)
      entries.push({ type: reply.getUint8(at), value: reply.getInt16(at + 1, true) });
    onProgress?.({ sentBytes: entries.length * DATALOG_ENTRY_BYTES, totalBytes: total * DATALOG_ENTRY_BYTES });
  }
  return entries;
}

/** The entries of the program's own log. */
export function ownLogOf(entries: readonly StoredEntry[]): DatalogEntry[] {
  return ownEntriesOf(entries).map(entryOf);
}

function entryOf({ type, value }: StoredEntry): DatalogEntry {
  const sources = Object.keys(LOG_TYPES) as DatalogEntry["source"][];
  const source = sources.findLast((it) => LOG_TYPES[it] <= type) ?? "variable";
  return { source, number: type - LOG_TYPES[source] + Number(source === "input"), value };
}
