import { decodeText } from "./decode-text.js";
import type { Files } from "./files.js";
import { causeOf, UserError } from "./user-error.js";

/** Reads a user's text file. `hint` is the next step if that fails. */
export function readText(files: Files, file: string, maxMb: number, hint: string): string {
  try {
    if (files.sizeOf(file) > maxMb * 1_000_000) throw new Error(`it is over ${maxMb} MB`);
    const text = decodeText(files.read(file));
    if (text.includes("\0")) throw new Error("it is not text in UTF-8");
    return text;
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. ${hint}`);
  }
}
