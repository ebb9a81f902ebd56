// A program for a real brick, loaded before that brick has said which firmware it has.
import type { Files } from "../../common/files.js";
import { memoised } from "../../common/memoise.js";
import type { Target } from "../../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../../compiler/bytecode/program.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { type Identified, identify } from "../link/inspect/identify.js";
import { loadAllNumbers } from "./load-numbered.js";
import { CompileFailure, checkReadable, loadProgram } from "./load-program.js";

export interface IdentifiedFile extends Identified {
  readonly isDebug: boolean;
}

export interface ProgramFile {
  forTarget(target: Target): Promise<WatchableProgram>;
  /** Finds which build of the file the brick holds, with `--debug` or without. */
  identify(
    brick: ConnectedBrick,
    options: { readonly signal: AbortSignal; readonly inAnySlot?: boolean },
  ): Promise<IdentifiedFile | undefined>;
}

/** Refuses a file that suits no target, so that a silent tower hides no compile error. */
export async function loadForBrick(files: Files, file: string, debug: boolean = false): Promise<ProgramFile> {
  checkReadable(files, file);
  const forTarget = memoised((target: Target) => loadProgram(files, file, { target, debug }));
  await forAnyTarget(forTarget);
  return {
    forTarget,
    async identify(brick, options): Promise<IdentifiedFile | undefined> {
      const builds = [await forTarget(brick.target)];
      try {
        builds.push(await loadProgram(files, file, { target: brick.target, debug: !debug }));
      } catch (error) {
        if (!(error instanceof CompileFailure)) throw error;
      }
      const identified = await identify(brick, builds, options);
      const asNumbered = identified?.stored
        ? undefined
        : await identifyNumbered(files, file, brick, builds[0], options);
      if (asNumbered) return asNumbered;
      if (!identified) return undefined;
      // A debug build that does not fit is replaced by the optimised one.
      const areSame = builds.some(({ debugWarning }) => debugWarning);
      return { ...identified, isDebug: areSame || (identified.program === builds[0] ? debug : !debug) };
    },
  };
}

/** The AGV is too large for a debug build, so only the optimised ones are looked for. */
async function identifyNumbered(
  files: Files,
  file: string,
  brick: ConnectedBrick,
  { shared }: WatchableProgram,
  options: { readonly signal: AbortSignal },
): Promise<IdentifiedFile | undefined> {
  const builds = shared.includes("order") ? await loadAllNumbers(files, file, { target: brick.target }) : [];
  const identified = builds.length > 0 ? await identify(brick, builds, options) : undefined;
  return identified?.stored && { ...identified, isDebug: true };
}

/** Shared variables lie in the same places in every build. */
export function sharedNamesOf(files: Files, file: string): Promise<Pick<WatchableProgram, "shared" | "variables">> {
  return forAnyTarget((target) => loadProgram(files, file, { target }));
}

/** A program can be a few bytes smaller for rcx1. If it suits neither target, the error is that of rcx2. */
export function forAnyTarget(
  load: (target: Target) => Promise<WatchableProgram>,
  first: Target = "rcx2",
): Promise<WatchableProgram> {
  if (first === "rcx1") return load("rcx1").catch(() => load("rcx2"));
  return load("rcx2").catch((error: unknown) => load("rcx1").catch(() => Promise.reject(error)));
}
