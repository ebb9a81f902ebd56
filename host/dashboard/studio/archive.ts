// A project as a zip archive, and from the files that a user has chosen.
import { unzipSync, zipSync } from "fflate";
import { UserError } from "../../../common/user-error.js";
import type { ProjectFiles } from "./project.js";
import { isInnerPath, isProjectPath, isSkippedName, limitKeeper } from "./project-rules.js";
import type { ChosenFile } from "./shelf.js";

const MAX_ARCHIVE_BYTES = 50_000_000;
const MAX_ENTRIES = 65_535;
const ADVICE = "Open only the project's own files.";

export interface Unpacked {
  readonly name: string;
  readonly files: ProjectFiles;
  /** Files of kinds that the studio does not take. */
  readonly leftOut: readonly string[];
}

/** A name that every system takes for a file or a folder. */
export function fileNameOf(name: string): string {
  const plain = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "-").replace(/^[. ]+|[. ]+$/g, "");
  return plain === "" || isSkippedName(plain) ? "project" : plain;
}

/** It unpacks to one folder. */
export function pack(name: string, files: ProjectFiles): Uint8Array {
  const entries = [...files].map(([path, bytes]) => [`${fileNameOf(name)}/${path}`, bytes]);
  return zipSync(Object.fromEntries(entries), { level: 9 });
}

export function unpack(file: string, archive: Uint8Array): Unpacked {
  const admit = limitKeeper(file, ADVICE);
  const leftOut: string[] = [];
  let count = 0;
  try {
    const entries = unzipSync(archive, {
      filter({ name, size, originalSize }): boolean {
        if (++count > MAX_ENTRIES) throw new UserError(`${file} has over ${MAX_ENTRIES} entries. ${ADVICE}`);
        const path = pathInArchive(name);
        if (/^\/|^\w:|(^|\/)\.\.(\/|$)/.test(path))
          throw new UserError(`${file} names ${path}, which is outside its folder. Ask for a new archive.`);
        if (path.endsWith("/") || path === "" || !isTaken(path, leftOut)) return false;
        admit(path, Math.max(size, originalSize));
        return true;
      },
    });
    const files = Object.entries(entries).map(([name, bytes]): Entry => [pathInArchive(name), bytes]);
    return projectOf(file, file.replace(/\.zip$/i, ""), files, leftOut);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${file} is damaged, locked or no zip archive. Unpack it yourself, and open its folder.`);
  }
}

/** One archive, loose files, or all the files of a folder. */
export async function readChosen(chosen: readonly ChosenFile[]): Promise<Unpacked> {
  const [first] = chosen;
  if (chosen.length === 1 && /^[^/]*\.zip$/i.test(first.path)) {
    if (first.size > MAX_ARCHIVE_BYTES)
      throw new UserError(`${first.path} is over ${MAX_ARCHIVE_BYTES / 1e6} MB. ${ADVICE}`);
    return unpack(first.path, await first.read());
  }
  const leftOut: string[] = [];
  const taken = chosen.filter(({ path }) => isTaken(path, leftOut));
  const admit = limitKeeper("What you chose", ADVICE);
  for (const { path, size } of taken) admit(path, size);
  const files = await Promise.all(taken.map(async (it): Promise<Entry> => [it.path, await it.read()]));
  return projectOf("What you chose", taken[0]?.path.replace(/\.\w+$/, ""), files, leftOut);
}

type Entry = readonly [path: string, bytes: Uint8Array];

function isTaken(path: string, leftOut: string[]): boolean {
  if (isProjectPath(path)) return true;
  if (!path.split("/").some(isSkippedName) || !isInnerPath(path)) leftOut.push(path);
  return false;
}

/** Windows may write backslashes. macOS writes UTF-8 without saying so, with accents apart from their letters. */
function pathInArchive(name: string): string {
  const bytes = Uint8Array.from(name, (letter) => letter.charCodeAt(0));
  const decoded = /[\u0100-\uffff]/.test(name) ? name : new TextDecoder().decode(bytes);
  return (decoded.includes("\ufffd") ? name : decoded).normalize().replaceAll("\\", "/").replace(/^\.\//, "");
}

/** A folder that holds everything gives the project its name. */
function projectOf(what: string, name: string, entries: readonly Entry[], leftOut: readonly string[]): Unpacked {
  if (entries.length === 0) throw new UserError(`${what} holds no program or world. Those end in .ts and .yaml.`);
  const [top] = entries[0][0].split("/");
  if (!entries.every(([path]) => path.startsWith(`${top}/`))) return { name, files: new Map(entries), leftOut };
  return { name: top, files: new Map(entries.map(([path, bytes]) => [path.slice(top.length + 1), bytes])), leftOut };
}
