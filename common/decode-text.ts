import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** What stands in the text for bytes that could not be decoded. */
export const UNDECODED: string = "\ufffd";

/** A user's bytes as text: UTF-8, or UTF-16 if a byte-order mark says so. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
