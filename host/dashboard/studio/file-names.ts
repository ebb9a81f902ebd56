// Which names a user may give a file. They must work on every system, since a project can be saved anywhere.
import { isProjectPath, isSkippedName, MAX_FILES } from "./project-rules.js";

const MAX_LENGTH = 120;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Says what is wrong with `path` as the name of a new file, or as the new name of `renamed`. */
export function nameProblem(path: string, paths: readonly string[], renamed?: string): string | undefined {
  const parts = path.split("/");
  if (parts.at(-1) === "") return "Type a name, such as dance.ts.";
  if (path.length > MAX_LENGTH) return `A name may have ${MAX_LENGTH} characters at most.`;
  const [sign] = /[<>:"\\|?*\p{C}]/u.exec(path) ?? [];
  if (sign) return `A name cannot have ${/\p{C}/u.test(sign) ? "an invisible character" : sign} in it. Leave that out.`;
  if (parts.some((part) => /^$|^[.\s]|[.\s]$/.test(part)))
    return "The name of a file or a folder cannot be empty, or begin or end with a dot or a space.";
  const reserved = parts.find((part) => DEVICE.test(part) || isSkippedName(part));
  if (reserved) return `The name ${reserved} is reserved. Choose another.`;
  if (!isProjectPath(path))
    return /\.json$/i.test(path)
      ? `The name ${parts.at(-1)} is reserved. Choose another.`
      : "End the name with .ts for a program, .yaml for a world, or .json for data.";
  if (renamed === undefined && paths.length >= MAX_FILES)
    return `A project may have ${MAX_FILES} files at most. Delete one first.`;
  // Windows and macOS take no notice of case.
  const lower = path.toLowerCase();
  for (const other of paths) {
    const taken = other.toLowerCase();
    if (taken === lower && other === renamed) {
      if (other !== path) return "Some systems cannot tell capitals from small letters. Change more than those.";
    } else if (taken === lower) return `There is a file ${other} already. Choose another name.`;
    else if (taken.startsWith(`${lower}/`)) return `There is a folder ${path} already. Choose another name.`;
    else if (lower.startsWith(`${taken}/`)) return `${other} is a file, so it cannot be a folder. Choose another name.`;
  }
  return undefined;
}

/** What a new file begins with, so that it has no error. */
export function firstText(path: string): string {
  if (/\.m?ts$/i.test(path)) return 'import { motor, sleep } from "rcxc/robot";\n\n';
  if (/\.ya?ml$/i.test(path)) return "version: 1\n";
  return /\.json$/i.test(path) ? "{}\n" : "";
}
