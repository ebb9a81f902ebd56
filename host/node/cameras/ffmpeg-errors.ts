// Picks the cause out of what ffmpeg prints. It comes first, and a general error follows.

/** Such as `[avfoundation @ 0x7fbabf104080] `. */
const LOG_PREFIX = /^(\[[^\]]* @ [^\]]*\]\s*)+/;
/** ffmpeg prints these for webcams that work, too. */
const HARMLESS: readonly RegExp[] = [
  // On macOS ffmpeg lists the pixel formats, one to a line, and goes on with one of them.
  /^Selected pixel format|^Supported pixel formats|^[0-9a-z]+$/,
  // These are the log lines of macOS itself.
  /^objc\[\d+\]|ffmpeg\[\d+:\w+\]/,
  /unable to decode APP fields|^Last message repeated/,
];

export function causeIn(stderr: string): string | undefined {
  const lines = stderr.split(/[\r\n]+/).map((line) => line.replace(LOG_PREFIX, "").trim());
  const cause = lines.find((line) => line !== "" && !HARMLESS.some((pattern) => pattern.test(line)));
  return cause?.replace(/\.$/, "");
}
