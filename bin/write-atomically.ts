import { accessSync, constants, lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { TYPESCRIPT_FILE } from "../compiler/paths.js";
import { causeOf, systemCode, UserError } from "../compiler/user-error.js";

/** Whoever reads `path` meanwhile gets the whole of the old file or the whole of the new. */
export function writeAtomically(path: string, bytes: Uint8Array, mode?: number): void {
  const draft = `${path}.${process.pid}-${Date.now()}.tmp`;
  try {
    writeFileSync(draft, bytes, { flag: "wx", mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Atomic where that leaves all else as a plain write would: a link stays a link, a read-only file is refused, and a
 * device, a pipe or a file in a read-only folder is written in place.
 */
export function replaceFile(path: string, bytes: Uint8Array): void {
  try {
    const old = lstatSync(path, { throwIfNoEntry: false }) && statSync(path);
    if (old) accessSync(path, constants.W_OK);
    if (!old || old.isFile()) {
      writeAtomically(old ? realpathSync(path) : path, bytes, old && old.mode & 0o777);
      return;
    }
  } catch (error) {
    // A plain write would lose the old file too.
    if (systemCode(error) === "ENOSPC") throw error;
  }
  writeFileSync(path, bytes);
}

export function checkOutputName(path: string, extension: string): void {
  if (!TYPESCRIPT_FILE.test(path)) return;
  throw new UserError(`Writing to ${path} could destroy source code. Use a name that ends in ${extension}.`);
}

/** For the file that a flag names. */
export function saveOutput(path: string, bytes: Uint8Array, flag: string = "-o"): void {
  try {
    replaceFile(path, bytes);
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${causeOf(error)}. Choose another place with ${flag}.`);
  }
}

/** Whether writing to `path` would replace one of these files, under whatever name. */
export function isAmong(path: string, files: readonly (string | undefined)[]): boolean {
  const identityOf = (file: string): string | undefined => {
    try {
      const stats = statSync(file, { bigint: true });
      return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
    } catch {
      return undefined;
    }
  };
  const identity = identityOf(path);
  return identity !== undefined && files.some((file) => file !== undefined && identityOf(file) === identity);
}
