// Where the commands that talk to a brick get their builds.
import type { Worker } from "node:worker_threads";
import { BuildCache, type CacheSettings } from "../host/node/builds/build-cache.js";
import { Builder } from "../host/node/builds/builder.js";
import { disk } from "../host/node/disk.js";
import { delegateCompiles } from "../host/programs/load-program.js";

/** What only the launcher knows. */
export interface Installation {
  cacheSettings(): CacheSettings;
  startCompilerThread(): Worker;
}

/** Absent when rcxc runs from its sources. Then it compiles on the main thread, and keeps nothing. */
export let builder: Builder | undefined;

export function useBuildCache(installation: Installation): void {
  const made = new Builder(new BuildCache(disk, installation.cacheSettings()), installation.startCompilerThread);
  delegateCompiles(disk, (file, options) => made.compile(file, options));
  builder = made;
}
