// What a project may hold. A folder, an archive and a link all follow these rules.
import { fnv1a } from "../../../common/bytes.js";
import { UserError } from "../../../common/user-error.js";

export const MAX_FILES = 500;
export const MAX_FILE_BYTES = 1_000_000;
/** The whole project is copied to a worker at each check. */
export const MAX_PROJECT_BYTES = 5_000_000;
const MAX_PATH_LENGTH = 200;

const TAKEN = /\.(m?[tj]s|json|ya?ml|map|rcx)$/i;
/** These are for npm and other editors. */
const SETTINGS = /(^|\/)(package(-lock)?|tsconfig)\.json$/i;

export function isSkippedName(name: string): boolean {
  return name.startsWith(".") || ["node_modules", "__macosx"].includes(name.toLowerCase());
}

/** Whether it stays inside a folder on every system. */
export function isInnerPath(path: string): boolean {
  return !/[\\:\p{Cc}]/u.test(path) && path.split("/").every((name) => !/^$|[. ]$/.test(name));
}

/** `isProjectPath`, in words. */
export const PATH_RULE: string =
  "A file's name ends in .ts, .js, .json, .yaml, .map or .rcx, and it is not hidden, in node_modules or one of npm's.";

export function isProjectPath(path: string): boolean {
  const isTaken = TAKEN.test(path) && !SETTINGS.test(path) && !path.split("/").some(isSkippedName);
  return isTaken && isInnerPath(path) && path.length <= MAX_PATH_LENGTH;
}

/** Counts files against the limits, before they are read. `what` names their source, and `advice` the next step. */
export function limitKeeper(what: string, advice: string): (path: string, size: number) => void {
  let count = 0;
  let total = 0;
  return (path, size) => {
    const refuse = (cause: string): never => {
      throw new UserError(`${what} is too large for the studio: ${cause}. ${advice}`);
    };
    total += size;
    if (size > MAX_FILE_BYTES) refuse(`${path} is over ${MAX_FILE_BYTES / 1e6} MB`);
    if (++count > MAX_FILES) refuse(`it has over ${MAX_FILES} programs and worlds`);
    if (total > MAX_PROJECT_BYTES) refuse(`its programs and worlds are over ${MAX_PROJECT_BYTES / 1e6} MB`);
  };
}

/** Tells one content of a file from another. */
export function versionOf(bytes: Uint8Array | undefined): string {
  return bytes ? `${bytes.length.toString(36)}-${fnv1a(bytes).toString(36)}` : "none";
}

/** The first of `name(""), name("-2"), ...` that is free. */
export function freeName(name: (suffix: string) => string, isTaken: (name: string) => boolean): string {
  let count = 1;
  const candidate = (): string => name(count === 1 ? "" : `-${count}`);
  while (isTaken(candidate())) count++;
  return candidate();
}
