// How the lines of `console.log` lie in the datalog. The brick logs only numbers, and the text stays on the host.
// An entry tells which variable was logged, so each task prints through variables of its own and nothing else logs those.
import { GLOBAL_COUNT } from "./machine.js";

/** The console's variables count down from here. The one above publishes the shared variables' fingerprint. */
export const FIRST_CONSOLE_VARIABLE = GLOBAL_COUNT - 2;
/**
 * A datalog with lines begins with three entries from that variable: the mark plus the number of the console's
 * variables, the size of the program's own log, and the fingerprint of the lines' formats. So the program's own entries
 * can be told from the lines without the program. Logs on bricks depend on this, so it cannot change.
 */
export const HEADER_ENTRIES = 3;
export const HEADER_MARK = -0x5ac0;
/** The entries that lines get, unless memory is short. */
export const USUAL_ROOM = 300;

/** A number is `(offset + the sum of each entry times its weight) / scale`. */
export interface Encoding {
  readonly weights: readonly number[];
  readonly offset: number;
  readonly scale: number;
  /** The decimals that can be trusted, if it is not exact. */
  readonly decimals?: number;
  /** What stands for `Infinity`, if it may be that. */
  readonly infinity?: number;
}

/** `value` is a position among the line's values. */
export type Piece =
  | string
  | { readonly kind: "number"; readonly value: number; readonly digits?: number }
  | { readonly kind: "boolean"; readonly value: number }
  | { readonly kind: "choice"; readonly value: number; readonly options: Readonly<Record<number, readonly Piece[]>> };

export interface LineFormat {
  readonly pieces: readonly Piece[];
  readonly values: readonly Encoding[];
}

/** One task's lines. Each is logged as a tag, which is its position here, and then its values. */
export interface Channel {
  readonly lines: readonly LineFormat[];
  /** The variable of the tags. Absent if the only line needs none, and the same as `values` if no line can be cut. */
  readonly tags?: number;
  readonly values?: number;
}

export interface ConsoleFormat {
  readonly channels: readonly Channel[];
  readonly fingerprint: number;
  /** Beside a log of the program's own, this variable counts down the room, and no line begins once it is spent. */
  readonly counter?: number;
  /** In entries. */
  readonly room: number;
  /** The whole datalog's size. */
  readonly capacity: number;
}

export function entriesIn({ tags }: Pick<Channel, "tags">, { values }: LineFormat): number {
  return values.reduce((sum, { weights }) => sum + weights.length, Number(tags !== undefined));
}

export const longestLineOf = (channel: Channel): number =>
  Math.max(...channel.lines.map((line) => entriesIn(channel, line)));
