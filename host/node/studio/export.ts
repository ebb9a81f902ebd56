// Writes the studio's static files. As with every output, only what an earlier export wrote is replaced.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { causeOf, UserError } from "../../../common/user-error.js";
import { isInnerPath } from "../../dashboard/studio/project-rules.js";
import { writeAtomically } from "../write-atomically.js";

/** It lists what the exports have written, the latest first, as the SHA-256 of each path. */
const RECORD = "rcxc-studio.json";
const RECORD_SCHEMA = z.object({
  version: z.literal(1),
  exports: z.array(z.record(z.string().check(z.refine(isInnerPath)), z.string())),
});
/** A tab that is open on the export before this one may still ask for its files. */
const KEPT_EXPORTS = 2;

type Hashes = Readonly<Record<string, string>>;

const hashOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

/** Gives the paths of the studio's files. */
export function exportStudio(files: ReadonlyMap<string, Uint8Array>, folder: string): string[] {
  try {
    if (existsSync(folder) && !statSync(folder).isDirectory()) throw new Error("it is not a folder");
    write(files, folder);
    return [...files.keys()].sort();
  } catch (error) {
    throw new UserError(`Cannot export to ${folder}: ${causeOf(error)}. Give --export another folder.`);
  }
}

function write(files: ReadonlyMap<string, Uint8Array>, folder: string): void {
  const latest: Hashes = Object.fromEntries([...files].map(([path, bytes]) => [path, hashOf(bytes)]));
  const isLatest = (it: Hashes): boolean => Object.keys(latest).every((path) => it[path] === latest[path]);
  const exports = [latest, ...earlierExports(folder).filter((it) => !isLatest(it))];
  const isOurs = (path: string): boolean => {
    const file = join(folder, path);
    if (!lstatSync(dirname(file)).isDirectory() && path.includes("/")) return false;
    if (!lstatSync(file).isFile()) return false;
    const hash = hashOf(readFileSync(file));
    return exports.some((it) => it[path] === hash);
  };
  const isThere = (path: string): boolean => !!lstatSync(join(folder, path), { throwIfNoEntry: false });
  const foreign = [...files.keys()].find((path) => isThere(path) && !isOurs(path));
  if (foreign) throw new Error(`its ${foreign} is not as an export wrote it, so it is kept`);

  const record = (listed: readonly Hashes[]): void =>
    writeAtomically(join(folder, RECORD), Buffer.from(`${JSON.stringify({ version: 1, exports: listed }, null, 2)}\n`));
  mkdirSync(folder, { recursive: true });
  // The record comes first, so that an export that is cut short can be run again.
  record(exports);
  // The page comes after the folder that it refers to, so a visitor meanwhile gets one whole version.
  for (const [path, bytes] of [...files].sort(([a], [b]) => Number(b.includes("/")) - Number(a.includes("/")))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeAtomically(join(folder, path), bytes);
  }
  const kept = exports.slice(0, KEPT_EXPORTS);
  for (const path of exports.flatMap(Object.keys)) {
    if (kept.some((it) => path in it) || !isThere(path) || !isOurs(path)) continue;
    const file = join(folder, path);
    rmSync(file);
    if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  }
  record(kept);
}

function earlierExports(folder: string): Hashes[] {
  const file = join(folder, RECORD);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return [];
  try {
    return z.parse(RECORD_SCHEMA, JSON.parse(stats.isFile() ? readFileSync(file, "utf8") : "")).exports;
  } catch {
    throw new Error(`its ${RECORD} is not as an export wrote it, so it is kept`);
  }
}
