import { constants } from "node:os";

let received: "SIGINT" | "SIGTERM" | "SIGHUP" | undefined;
let signal: AbortSignal | undefined;

/**
 * Turns Ctrl-C, a kill or a closed terminal into a signal, so that the command can leave things safe. A second
 * Ctrl-C changes nothing: npm and npx send one of their own, and the cleaning up takes seconds at most.
 */
export function interruptSignal(): AbortSignal {
  if (signal) return signal;
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      received ??= name;
      controller.abort();
    });
  }
  signal = controller.signal;
  return signal;
}

/** 1, or what a shell expects of a process that was interrupted. */
export function exitStatusOfFailure(): number {
  return received ? 128 + constants.signals[received] : 1;
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}
