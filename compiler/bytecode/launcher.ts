// A launcher is a task 0 that only starts the main task, which is then task 1. Every download has to send task 0, so
// this spares it a large main task that has not changed.
import type { ChunkId, Image } from "./image.js";

export const LAUNCHER = { kind: "task", number: 0, name: "launcher" } as const;

/** The number of the task that holds the program's top level. Any task before it is the launcher. */
export function mainTaskNumber({ symbols }: Pick<Image, "symbols">): number {
  const hasLauncher = symbols.some(
    ({ kind, number, name }) => kind === LAUNCHER.kind && number === LAUNCHER.number && name === LAUNCHER.name,
  );
  return hasLauncher ? 1 : 0;
}

export function isLauncher(image: Pick<Image, "symbols">, { kind, number }: ChunkId): boolean {
  return kind === "task" && number < mainTaskNumber(image);
}
