// The lines of a stream, each as soon as it is whole.
import type { Readable } from "node:stream";
import { decodeText } from "../common/decode-text.js";

const LINE_END = /\r\n?|\n/;

export function readLines(input: Readable, onLine: (line: string) => void, onEnd: () => void): void {
  const chunks: Buffer[] = [];
  let given = 0;
  // Only the first bytes tell the encoding, and a chunk may end within a character, so decoding starts from the top.
  const linesSoFar = (): string[] => decodeText(Buffer.concat(chunks)).split(LINE_END);
  const giveNew = (lines: readonly string[]): void => {
    for (const line of lines.slice(given)) onLine(line);
    given = lines.length;
  };
  input.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    giveNew(linesSoFar().slice(0, -1));
  });
  input.on("end", () => {
    giveNew(linesSoFar());
    onEnd();
  });
}
