// Keeps the terminal safe from what is printed, and the process safe from a terminal that goes away.
import { closeSync } from "node:fs";
import { isatty } from "node:tty";
import { format } from "node:util";

/** Control characters other than tabs and line ends, and the marks that reorder the text around them. */
const UNSAFE = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** The escapes are JSON's, so a line of JSON keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Any message may quote a user's source or names, so all that the console prints during `job` is escaped. Progress
 * bars and cursor movements are written straight to the streams, and stay as they are.
 */
export async function withEscapedConsole(job: () => Promise<void>): Promise<void> {
  const { log, error } = console;
  console.log = (...values: unknown[]): void => log(escapeControls(format(...values)));
  console.error = (...values: unknown[]): void => error(escapeControls(format(...values)));
  try {
    await job();
  } finally {
    Object.assign(console, { log, error });
  }
}

export function surviveClosedStreams(): void {
  // A reader that goes away, such as `head`, must not end the process while a robot is driving.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  // Node restores a terminal's settings as it exits, and aborts if the terminal has gone. It skips a closed descriptor.
  process.on("exit", () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
