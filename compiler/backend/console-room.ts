// Gives the lines of `console.log` their room in the datalog, once it is known how much memory the code leaves.
import { type ConsoleFormat, HEADER_ENTRIES, longestLineOf, USUAL_ROOM } from "../bytecode/console.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES, Source } from "../bytecode/machine.js";
import { channelOf, fingerprintOfLines, type Printing } from "../ir/printing.js";
import type { Line } from "./code.js";

/** Lines take at most half of what is left, since the other slots share it, but the longest always has room. */
export function consoleFormatOf(printing: Printing, ownEntries: number, codeBytes: number): ConsoleFormat {
  const channels = printing.channels.map(channelOf);
  const longest = channels.map(longestLineOf);
  const counter = printing.counter?.fixed;
  // Each task may begin one line with the last of the room.
  const overrun = counter === undefined ? 0 : longest.reduce((sum, entries) => sum + entries);
  const taken = HEADER_ENTRIES + ownEntries + overrun;
  const free = Math.floor((MEMORY_BYTES - codeBytes) / DATALOG_ENTRY_BYTES) - taken;
  const room = Math.max(...longest, Math.min(USUAL_ROOM, Math.floor(free / 2)));
  return { channels, fingerprint: fingerprintOfLines(printing), counter, room, capacity: taken + room };
}

/** The same instructions at the same lengths, with the real sizes in the two that set the datalog up. */
export function withRoom<Kind extends Line>(
  lines: readonly Kind[],
  { counter, room, capacity }: ConsoleFormat,
): Kind[] {
  const creation = lines.findIndex(({ op }) => op === "createDatalog");
  const count = lines.findLastIndex((it, index) => index < creation && it.op === "set" && it.target === counter);
  if (creation < 0 || (counter !== undefined && count < 0)) throw new Error("the datalog's set-up has been moved");
  return lines.map((line, index) => {
    if (index === creation) return { ...line, literals: [capacity] };
    return index === count ? { ...line, values: [{ source: Source.constant, argument: room }] } : line;
  });
}
