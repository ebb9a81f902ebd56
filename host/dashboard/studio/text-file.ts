// A file as the editor's text, and back again in the form in which it came.
import { equalBytes } from "../../../common/bytes.js";
import { MAX_FILE_BYTES } from "./project-rules.js";

export interface TextFile {
  /** Every line break in it is `\n`. */
  readonly text: string;
  readonly encoding: "utf-8" | "utf-16le" | "utf-16be";
  readonly hasMark: boolean;
  readonly lineBreak: string;
}

/** Gives the reason instead, if editing the file as text could damage it. */
export function openText(bytes: Uint8Array): TextFile | string {
  if (bytes.length > MAX_FILE_BYTES) return `It is over ${MAX_FILE_BYTES / 1e6} MB, which is too large to edit here.`;
  const start = bytes[0] * 256 + bytes[1];
  const encoding = start === 0xfffe ? "utf-16le" : start === 0xfeff ? "utf-16be" : "utf-8";
  const whole = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  if (whole.includes("\0")) return "It is not text.";
  if (!isSameBytes(encoded(whole, encoding), bytes))
    return "It is not text in UTF-8. To edit it here, save it as UTF-8 in another editor.";
  const text = whole.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  return { text, encoding, hasMark: whole.startsWith("\ufeff"), lineBreak: /\r\n?|\n/.exec(whole)?.[0] ?? "\n" };
}

export function bytesOfText({ text, encoding, hasMark, lineBreak }: TextFile): Uint8Array {
  return encoded((hasMark ? "\ufeff" : "") + text.replaceAll("\n", lineBreak), encoding);
}

/** Says why a file with this text could not be kept, or opened again. */
export function editProblem(file: TextFile): string | undefined {
  if (file.text.includes("\0")) return "That was left out, since it is not text.";
  if (bytesOfText(file).length <= MAX_FILE_BYTES) return undefined;
  return `That was left out, since a file may have ${MAX_FILE_BYTES / 1e6} MB at most.`;
}

export function isSameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && equalBytes(a, b));
}

function encoded(text: string, encoding: TextFile["encoding"]): Uint8Array {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let index = 0; index < text.length; index++)
    units.setUint16(2 * index, text.charCodeAt(index), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}
