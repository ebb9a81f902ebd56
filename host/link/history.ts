// The builds that this host has downloaded lately. A stamp names a build, and only its bytes tell how the next differs.
import type { Program } from "../../compiler/bytecode/program.js";

export const KEPT_DOWNLOADS = 20;

/** It says what a brick may hold. Only the brick says what it does hold. */
export interface DownloadHistory {
  /** The latest first. */
  recent(): readonly Program[];
  add(program: Program): void;
}

export function historyInMemory(): DownloadHistory {
  let builds: readonly Program[] = [];
  return {
    recent: () => builds,
    add(program): void {
      builds = [program, ...builds.filter((it) => it !== program)].slice(0, KEPT_DOWNLOADS);
    },
  };
}
