import { memoised } from "../common/memoise.js";
import type { Target } from "../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../compiler/bytecode/program.js";
import { checkReadable, loadProgram } from "../host/programs/load-program.js";

/**
 * Before a brick has said which firmware it has: refuses a file that would suit none, so that a silent tower hides no
 * error. Gives the way to the program for a target.
 */
export async function loadForEitherTarget(
  file: string,
  debug: boolean | undefined,
): Promise<(target: Target) => Promise<WatchableProgram>> {
  checkReadable(file);
  const load = memoised((target: Target) => loadProgram(file, { target, debug }));
  await forAnyTarget(load);
  return load;
}

/** Shared variables lie in the same places in every build. */
export function loadNames(file: string): Promise<Pick<WatchableProgram, "shared" | "variables">> {
  return forAnyTarget((target) => loadProgram(file, { target }));
}

/** A program can be a few bytes smaller for rcx1. */
function forAnyTarget(load: (target: Target) => Promise<WatchableProgram>): Promise<WatchableProgram> {
  return load("rcx2").catch((error: unknown) => load("rcx1").catch(() => Promise.reject(error)));
}
