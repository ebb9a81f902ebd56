// A cache's entries on disk. V8, which reads them, checks neither that one is whole nor that it is the right one. So an
// entry is named by a hash of its key and of Node's version, and begins with a hash of itself.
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
import { writeAtomically } from "./write-atomically.js";

const DIGEST_BYTES = 32;
const ENTRY_NAME = /^[0-9a-f]{64}\.v8/;
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const WRITABLE_BY_OTHERS = 0o022;

const digestOf = (bytes: Buffer): Buffer => createHash("sha256").update(bytes).digest();

export function entryName(key: Buffer | string): string {
  const runtime = [process.version, process.versions.v8, process.platform, process.arch].join();
  return `${createHash("sha256").update(runtime).update(key).digest("hex")}.v8`;
}

interface Policy {
  readonly mode: number;
  readonly maxEntries: number;
  readonly maxBytes: number;
}

const FOR_CODE: Policy = { mode: 0o644, maxEntries: 1000, maxBytes: 200_000_000 };

export class EntryStore {
  /** An entry is code, so only those of `owner` that nobody else can change are used. Windows has no such owners. */
  constructor(
    private readonly folder: string,
    private readonly owner: number | undefined,
    private readonly policy: Policy = FOR_CODE,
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
        writeAtomically(join(this.folder, name), Buffer.concat([digestOf(code), code]), this.policy.mode);
      }
      this.prune();
    } catch {
      // A full or read-only disk costs only time.
    }
  }

  /** Keeps the newest entries that are within the policy's limits. */
  private prune(): void {
    const entries = readdirSync(this.folder)
      .filter((name) => ENTRY_NAME.test(name))
      .map((name) => join(this.folder, name))
      .map((path) => ({ path, stats: statSync(path) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = 0;
    for (const [index, { path, stats }] of entries.entries()) {
      bytes += stats.size;
      const isTooMuch = index >= this.policy.maxEntries || bytes > this.policy.maxBytes;
      if (isTooMuch || Date.now() - stats.mtimeMs > MAX_AGE_MS) rmSync(path, { force: true });
    }
  }
}
