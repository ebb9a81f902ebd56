// The folder that the studio edits. No link in it is followed, so nothing outside it is read or written.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, systemCode, UserError } from "../../../common/user-error.js";
import type { Draft } from "../../dashboard/studio/drafts.js";
import type { ServedFolder } from "../../dashboard/studio/folder-protocol.js";
import { mayReplace } from "../../dashboard/studio/kept-project.js";
import type { ProjectFiles } from "../../dashboard/studio/project.js";
import {
  isProjectPath,
  isSkippedName,
  limitKeeper,
  MAX_FILE_BYTES,
  PATH_RULE,
} from "../../dashboard/studio/project-rules.js";
import { replaceFile } from "../write-atomically.js";

/** Files and folders of every kind. The page has them looked through each second. */
const MAX_ENTRIES = 10_000;
const ADVICE = 'Give the project a folder of its own, as with "rcxc studio robots".';

export class ProjectFolder implements ServedFolder {
  readonly id: string;
  readonly name: string;
  readonly root: string;

  /** A folder that is missing is made when the first file is saved. */
  constructor(path: string) {
    this.root = realPlaceOf(resolve(path));
    this.name = basename(this.root) || this.root;
    this.id = `folder-${createHash("sha256").update(this.root).digest("hex").slice(0, 24)}`;
  }

  read(): ProjectFiles {
    try {
      const files = this.paths().map((path) => [path, ifReadable(() => readFileSync(join(this.root, path)))] as const);
      return new Map(files.flatMap(([path, bytes]) => (bytes ? [[path, bytes]] : [])));
    } catch (error) {
      if (error instanceof UserError) throw error;
      const cause = systemCode(error) === "ENOTDIR" ? "it is not a folder" : causeOf(error);
      throw new UserError(`Cannot read ${this.root}: ${cause}. Name the project's folder.`);
    }
  }

  /** False if the file has been changed meanwhile. Nothing waits between the comparison and the writing. */
  save(draft: Draft): boolean {
    const { path, bytes } = draft;
    // What could never be saved is not there to be removed.
    if (!bytes && !this.holds(path)) return true;
    if (!isProjectPath(path)) throw new UserError(`Cannot save ${path}. ${PATH_RULE} Rename it.`);
    if (bytes && bytes.length > MAX_FILE_BYTES)
      throw new UserError(`Cannot save ${path}: it is over ${MAX_FILE_BYTES / 1e6} MB. Shorten it.`);
    try {
      const file = this.placeOf(path);
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (stats && !stats.isFile()) throw new Error("something that is no file has that name");
      // Where case does not count, this may be another of the project's files.
      if (stats && (stats.size > MAX_FILE_BYTES || realpathSync.native(file) !== file)) return false;
      if (!mayReplace(stats && readFileSync(file), draft)) return false;
      if (bytes) {
        mkdirSync(dirname(file), { recursive: true });
        replaceFile(file, bytes);
      } else rmSync(file, { force: true });
      return true;
    } catch (error) {
      throw new UserError(`Cannot save ${path}: ${causeOf(error)}. Put that right, or rename the file.`);
    }
  }

  private holds(path: string): boolean {
    try {
      return isProjectPath(path) && lstatSync(this.placeOf(path)).isFile();
    } catch {
      return false;
    }
  }

  private placeOf(path: string): string {
    let place = this.root;
    for (const name of path.split("/")) {
      place = join(place, name);
      if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink())
        throw new Error(`${name} is a link, and the studio follows none`);
    }
    return place;
  }

  private paths(): string[] {
    const admit = limitKeeper(this.root, ADVICE);
    const paths: string[] = [];
    const folders = existsSync(this.root) ? [""] : [];
    let count = 0;
    for (const folder of folders) {
      const list = () => readdirSync(join(this.root, folder), { withFileTypes: true });
      for (const entry of (folder === "" ? list() : ifReadable(list)) ?? []) {
        if (++count > MAX_ENTRIES)
          throw new UserError(
            `${this.root} is too large for the studio: it holds over ${MAX_ENTRIES.toLocaleString("en")} files. ${ADVICE}`,
          );
        const path = folder + entry.name;
        if (entry.isDirectory() && !isSkippedName(entry.name)) folders.push(`${path}/`);
        if (!entry.isFile() || !isProjectPath(path)) continue;
        admit(path, ifReadable(() => lstatSync(join(this.root, path)).size) ?? 0);
        paths.push(path);
      }
    }
    return paths.sort();
  }
}

/** The same before and after the folder is made, and by whatever link it is named. */
function realPlaceOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPlaceOf(dirname(path)), basename(path));
}

/** Another program may remove a file at any time, and some belong to other users. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}
