// Starts the command from its bundle, through the code caches.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type * as V8 from "node:v8";
import type * as Threads from "node:worker_threads";
import { cacheFolder } from "../../host/node/cache-folder.js";
import { EntryStore } from "../../host/node/entry-store.js";
import type { Installation } from "../builds.js";
import type * as Main from "../main.js";
import { CachedLoader } from "./cached-loader.js";

const BUNDLE = fileURLToPath(new URL("../main.cjs", import.meta.url));
const COMPILER_THREAD = new URL("compiler-thread.cjs", import.meta.url);
/** With more room for new objects, a compile spends less time on collecting them. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 192 };

/** The build makes it. Whoever owns the bundle decides what runs anyway. */
function installedCache(): EntryStore {
  const folder = fileURLToPath(new URL("../../code-cache", import.meta.url));
  return new EntryStore(folder, process.getuid && statSync(BUNDLE).uid);
}

/** For when Node or a dependency is not the one that the build had. */
function userCache(): EntryStore | undefined {
  const folder = cacheFolder();
  return folder === undefined ? undefined : new EntryStore(folder, process.getuid?.());
}

function loadBundle(): { bundle: typeof Main; loader: CachedLoader; keepCode: () => void } {
  const user = userCache();
  const loader = new CachedLoader([installedCache(), ...(user ? [user] : [])]);
  return { bundle: loader.load(BUNDLE) as typeof Main, loader, keepCode: () => user && loader.saveMissing(user) };
}

/** The versions of ts-morph and of the package that holds its TypeScript, found without loading them. */
function frontEndVersions(): string[] {
  const outer = createRequire(BUNDLE).resolve("ts-morph/package.json");
  const inner = createRequire(outer).resolve("@ts-morph/common/package.json");
  return [outer, inner].map((path) => (JSON.parse(readFileSync(path, "utf8")) as { version: string }).version);
}

const compilerOf = (loader: CachedLoader): string => [loader.versionOf(BUNDLE), ...frontEndVersions()].join();

export async function launch(args: readonly string[]): Promise<void> {
  const { bundle, loader, keepCode } = loadBundle();
  const installation: Installation = {
    cacheSettings: () => ({ folder: cacheFolder(), compiler: compilerOf(loader) }),
    startCompilerThread() {
      const { Worker } = createRequire(BUNDLE)("node:worker_threads") as typeof Threads;
      return new Worker(COMPILER_THREAD, { resourceLimits: THREAD_LIMITS });
    },
  };
  await bundle.main(args, installation);
  // Only a run that has compiled a program has called the functions that are worth keeping.
  if (!process.exitCode && loader.hasLoaded("ts-morph")) keepCode();
}

/** It names the compiler for itself, since rcxc may have been rebuilt since the command began. */
export async function launchCompilerThread(port: Threads.MessagePort): Promise<void> {
  const { bundle, loader, keepCode } = loadBundle();
  const { serveBuilds } = await bundle.loadCompilerThread();
  serveBuilds(port, { folder: cacheFolder(), compiler: compilerOf(loader) }, keepCode);
}

/** Runs these commands, and keeps the code that V8 made for them in the installed cache. */
export async function makeInstalledCache(commands: readonly (readonly string[])[]): Promise<void> {
  const { setFlagsFromString } = createRequire(BUNDLE)("node:v8") as typeof V8;
  const loader = new CachedLoader([]);
  // V8 drops code that has not run lately, such as all that starts a command.
  setFlagsFromString("--no-flush-bytecode");
  for (const args of commands) await (loader.load(BUNDLE) as typeof Main).main(args);
  // An entry is good only under the flags that it was saved with.
  setFlagsFromString("--flush-bytecode");
  loader.saveMissing(installedCache());
}
