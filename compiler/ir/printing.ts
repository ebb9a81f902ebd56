// What a program prints with `console.log`, on its way from lowering to the linker.
import type { Channel, Encoding, Piece } from "../bytecode/console.js";
import { fingerprintOfText } from "../bytecode/program.js";
import type { TaskCode, Variable } from "./ir.js";

export interface PrintedValue {
  /** What its entries are logged through. */
  readonly variable: Variable;
  /** The decimals that `toFixed` asks for. */
  readonly digits?: number;
  /** It is chosen with the value's format. */
  encoding?: Encoding;
}

export interface PrintedLine {
  readonly pieces: readonly Piece[];
  readonly values: readonly PrintedValue[];
}

export interface PrintedChannel {
  readonly task: TaskCode;
  readonly tags?: Variable;
  readonly values?: Variable;
  readonly lines: readonly PrintedLine[];
}

export interface Printing {
  readonly channels: readonly PrintedChannel[];
  readonly counter?: Variable;
  /** All of the above, from the highest place down. */
  readonly variables: readonly Variable[];
}

export const AS_IT_IS: Encoding = { weights: [1], offset: 0, scale: 1 };

export function channelOf({ tags, values, lines }: PrintedChannel): Channel {
  return {
    tags: tags?.fixed,
    values: values?.fixed,
    lines: lines.map((line) => ({ pieces: line.pieces, values: line.values.map((it) => it.encoding ?? AS_IT_IS) })),
  };
}

export const fingerprintOfLines = ({ channels }: Printing): number =>
  fingerprintOfText(JSON.stringify(channels.map(channelOf)));
