import { accessSync, constants, lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { systemCode } from "../../common/user-error.js";

/** These errors rule out only the temporary file. After another, such as a full disk, a plain write would lose the old file. */
const WRITE_IN_PLACE_AFTER: readonly (string | undefined)[] = [
  "EACCES",
  "EPERM",
  "EROFS",
  "EBUSY",
  "ENOENT",
  "ENAMETOOLONG",
];

/** Whoever reads `path` meanwhile gets the whole of the old file or the whole of the new. */
export function writeAtomically(path: string, bytes: Uint8Array, mode?: number): void {
  const temporary = `${path}.${process.pid}-${Date.now()}.tmp`;
  try {
    writeFileSync(temporary, bytes, { flag: "wx", mode });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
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
    if (!WRITE_IN_PLACE_AFTER.includes(systemCode(error))) throw error;
  }
  writeFileSync(path, bytes);
}

/** False if something is there already. A write that fails leaves nothing, which would later pass for the user's. */
export function writeUnlessThere(path: string, text: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx" });
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
  try {
    writeFileSync(path, text);
  } catch (error) {
    rmSync(path);
    throw error;
  }
  return true;
}
