// Reads the lines of `console.log` out of a datalog, and tells them from the program's own entries.
import {
  type Channel,
  type ConsoleFormat,
  type Encoding,
  entriesIn,
  FIRST_CONSOLE_VARIABLE,
  HEADER_ENTRIES,
  HEADER_MARK,
  type LineFormat,
  longestLineOf,
  type Piece,
} from "../../compiler/bytecode/console.js";
import { GLOBAL_COUNT } from "../../compiler/bytecode/machine.js";

/** An entry as the brick stores it. A variable's `type` is its number. */
export interface StoredEntry {
  readonly type: number;
  readonly value: number;
}

export interface ConsoleHeader {
  readonly variableCount: number;
  readonly ownSize: number;
  readonly fingerprint: number | undefined;
}

export interface ConsoleOutput {
  readonly lines: readonly string[];
  /** The lines' room is spent, so any later ones are lost. */
  readonly isFull: boolean;
}

/** Nothing if the program that made the datalog prints no lines. */
export function headerOf([mark, size, fingerprint]: readonly StoredEntry[]): ConsoleHeader | undefined {
  const variableCount = mark?.type === FIRST_CONSOLE_VARIABLE ? mark.value - HEADER_MARK : 0;
  if (variableCount < 1 || variableCount >= GLOBAL_COUNT) return undefined;
  return { variableCount, ownSize: size?.value ?? 0, fingerprint: fingerprint?.value };
}

export function isConsoleType({ variableCount }: ConsoleHeader, type: number): boolean {
  return type <= FIRST_CONSOLE_VARIABLE && type > FIRST_CONSOLE_VARIABLE - variableCount;
}

/** What the program's own log would hold if there were no lines. Entries past its size have only borrowed their room. */
export function ownEntriesOf(entries: readonly StoredEntry[]): readonly StoredEntry[] {
  const header = headerOf(entries);
  return header ? entries.filter(({ type }) => !isConsoleType(header, type)).slice(0, header.ownSize) : entries;
}

/** Nothing if the datalog does not have this program's lines. */
export function consoleOutputOf(
  entries: readonly StoredEntry[],
  format: ConsoleFormat | undefined,
): ConsoleOutput | undefined {
  if (!format || headerOf(entries)?.fingerprint !== format.fingerprint) return undefined;
  const reader = new LineReader(format);
  const lines = entries.slice(HEADER_ENTRIES).flatMap((entry) => reader.take(entry) ?? []);
  return { lines, isFull: entries.length >= format.capacity || reader.hasSpentRoom };
}

/** Takes the entries after the header, one at a time. A line whose task was stopped part of the way is left out. */
export class LineReader {
  private readonly begun = new Map<Channel, { readonly line: LineFormat; readonly entries: number[] }>();
  private spent: number = 0;

  constructor(private readonly format: ConsoleFormat) {}

  /** A task that is stopped before its tag has spent room that no entry shows, so with such tasks this errs early. */
  get hasSpentRoom(): boolean {
    const { counter, room, channels } = this.format;
    const unseen = channels.filter(({ tags, values }) => tags !== undefined && tags !== values).map(longestLineOf);
    return counter !== undefined && this.spent + Math.max(0, ...unseen) >= room;
  }

  /** Gives the line that the entry completes. */
  take({ type, value }: StoredEntry): string | undefined {
    const channel = this.format.channels.find(({ tags, values }) => type === tags || type === values);
    if (!channel) return undefined;
    let begun = this.begun.get(channel);
    const isTag = type === channel.tags && (!begun || type !== channel.values);
    if (isTag || (!begun && channel.tags === undefined)) {
      const line: LineFormat | undefined = channel.lines[isTag ? value : 0];
      if (!line) return undefined;
      begun = { line, entries: [] };
      this.begun.set(channel, begun);
      this.spent += entriesIn(channel, line);
    }
    if (!begun) return undefined;
    const { line, entries } = begun;
    if (!isTag) entries.push(value);
    if (entries.length < entriesIn({}, line)) return undefined;
    this.begun.delete(channel);
    const numbers = line.values.map((encoding) => numberOf(encoding, entries.splice(0, encoding.weights.length)));
    return textOf(line.pieces, numbers, line.values);
  }
}

function numberOf({ weights, offset, scale, infinity }: Encoding, entries: readonly number[]): number {
  const number = entries.reduce((sum, entry, index) => sum + entry * weights[index], offset) / scale;
  return Math.abs(number) === infinity ? number * Infinity : number;
}

function textOf(pieces: readonly Piece[], numbers: readonly number[], encodings: readonly Encoding[]): string {
  const texts = pieces.map((piece): string => {
    if (typeof piece === "string") return piece;
    const number = numbers[piece.value];
    if (piece.kind === "boolean") return String(number !== 0);
    if (piece.kind === "choice") return textOf(piece.options[number] ?? ["undefined"], numbers, encodings);
    if (piece.digits !== undefined) return number.toFixed(piece.digits);
    const { decimals } = encodings[piece.value];
    return String(decimals === undefined ? number : Number(number.toFixed(decimals)));
  });
  return texts.join("");
}
