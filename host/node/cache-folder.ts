import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** rcxc's folder in the user's cache, which may not exist yet. Nothing if the user has no cache. */
export function cacheFolder(): string | undefined {
  try {
    const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
    const base = XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache");
    return isAbsolute(base) ? join(base, "rcxc") : undefined;
  } catch {
    // This user has no home.
    return undefined;
  }
}
