import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";

export const TYPESCRIPT_FILE: RegExp = /\.m?ts$/i;

const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve("rcxc/package.json"));

/** A file of this copy of rcxc, whether it runs from its sources or from `dist/`. */
export function packageFile(...segments: readonly string[]): string {
  return join(PACKAGE_ROOT, ...segments);
}

/** For messages: relative if it lies below the working folder. */
export function shortPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") ? path : fromHere;
}

/** Throws if there is no ordinary file at `path`. */
export function sizeOfFile(path: string): number {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file");
  return stats.size;
}
