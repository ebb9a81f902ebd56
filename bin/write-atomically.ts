import { renameSync, rmSync, writeFileSync } from "node:fs";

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
