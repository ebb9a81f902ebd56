// V8's compiled code for a source file, kept on disk. V8 checks neither that it is whole nor that it belongs to the
// source, so an entry is named by a hash of the source and of Node's version, and begins with a hash of itself.
import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../host/node/write-atomically.js";

const DIGEST_BYTES = 32;
const ENTRY_NAME = /^[0-9a-f]{64}\.v8/;
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const WRITABLE_BY_OTHERS = 0o022;

const digestOf = (bytes: Buffer): Buffer => createHash("sha256").update(bytes).digest();

export function entryName(source: Buffer): string {
  const runtime = [process.version, process.versions.v8, process.platform, process.arch].join();
  return `${createHash("sha256").update(runtime).update(source).digest("hex")}.v8`;
}

export class CodeCache {
  /** An entry is code, so only those of `owner` that nobody else can change are used. Windows has no such owners. */
  constructor(
    private readonly folder: string,
    private readonly owner: number | undefined,
  ) {}

  /** Nothing if the entry is missing, damaged or not to be trusted. */
  read(name: string): Buffer | undefined {
    let file: number | undefined;
    try {
      // The open file is what gets checked, so it cannot be swapped afterwards.
      file = openSync(join(this.folder, name), constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
      const stats = fstatSync(file);
      const trusted = this.owner === undefined || (stats.uid === this.owner && !(stats.mode & WRITABLE_BY_OTHERS));
      if (!trusted || !stats.isFile()) return undefined;
      const entry = readFileSync(file);
      const code = entry.subarray(DIGEST_BYTES);
      return digestOf(code).equals(entry.subarray(0, DIGEST_BYTES)) ? code : undefined;
    } catch {
      return undefined;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  /** Adds entries, each made only once the folder is known to be there, and removes old ones. It may do nothing. */
  write(entries: ReadonlyMap<string, () => Buffer>): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o755 });
      if (this.owner !== undefined && statSync(this.folder).uid !== this.owner) return;
      for (const [name, make] of entries) {
        const code = make();
        writeAtomically(join(this.folder, name), Buffer.concat([digestOf(code), code]), 0o644);
      }
      for (const name of readdirSync(this.folder).filter((name) => ENTRY_NAME.test(name))) {
        const path = join(this.folder, name);
        if (Date.now() - statSync(path).mtimeMs > MAX_AGE_MS) rmSync(path);
      }
    } catch {
      // A full or read-only disk costs only time.
    }
  }
}
