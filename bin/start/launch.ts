// Starts the command from its bundle, through the code caches.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cacheFolder } from "../../host/node/cache-folder.js";
import type * as Main from "../main.js";
import { CachedLoader } from "./cached-loader.js";
import { CodeCache } from "./code-cache.js";

const BUNDLE = fileURLToPath(new URL("../main.cjs", import.meta.url));

/** The build makes it. Whoever owns the bundle decides what runs anyway. */
function installedCache(): CodeCache {
  const folder = fileURLToPath(new URL("../../code-cache", import.meta.url));
  return new CodeCache(folder, process.getuid && statSync(BUNDLE).uid);
}

/** For when Node or a dependency is not the one that the build had. */
function userCache(): CodeCache | undefined {
  const folder = cacheFolder();
  return folder === undefined ? undefined : new CodeCache(folder, process.getuid?.());
}

export async function launch(args: readonly string[]): Promise<void> {
  const user = userCache();
  const loader = new CachedLoader([installedCache(), ...(user ? [user] : [])]);
  await (loader.load(BUNDLE) as typeof Main).main(args);
  // Only a run that has compiled a program has called the functions that are worth keeping.
  if (user && !process.exitCode && loader.hasLoaded("ts-morph")) loader.saveMissing(user);
}

/** Runs these commands, and keeps the code that V8 made for them in the installed cache. */
export async function makeInstalledCache(commands: readonly (readonly string[])[]): Promise<void> {
  const loader = new CachedLoader([]);
  for (const args of commands) await (loader.load(BUNDLE) as typeof Main).main(args);
  loader.saveMissing(installedCache());
}
