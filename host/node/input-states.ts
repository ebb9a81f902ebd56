import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";

/** More than the compiler takes as a source. */
const MAX_HASHED_BYTES = 1_000_000;

/** Each path that a compile reads or looks for, with its state just before. */
export type Inputs = ReadonlyMap<string, string>;

/** File times are coarse, so two quick saves may differ only in their content. */
export function stateOf(path: string): string {
  try {
    const stats = statSync(path);
    const content = stats.isFile() && stats.size <= MAX_HASHED_BYTES ? readFileSync(path) : "";
    return [realpathSync(path), stats.mtimeMs, createHash("sha256").update(content).digest("hex")].join();
  } catch {
    return "unreadable";
  }
}
