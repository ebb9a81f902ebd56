// For the commands that need a program's names: which build of a file it is that the brick holds.
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import { type Identified, identify } from "../host/link/inspect/identify.js";
import { CompileFailure, loadProgram } from "../host/programs/load-program.js";
import { loadForEitherTarget } from "./load-program.js";

export interface IdentifiedFile extends Identified {
  readonly isDebug: boolean;
}

export type Identifier = (
  brick: ConnectedBrick,
  options: { readonly signal: AbortSignal; readonly inAnySlot?: boolean },
) => Promise<IdentifiedFile | undefined>;

/**
 * Refuses a file that does not compile, before any port is opened. Whether it was downloaded with `--debug` is found out
 * later, and `debug` only says which to try first.
 */
export async function identifierFor(file: string, debug: boolean = false): Promise<Identifier> {
  const programFor = await loadForEitherTarget(file, debug);
  return async (brick, options) => {
    const builds = [await programFor(brick.target)];
    try {
      builds.push(await loadProgram(file, { target: brick.target, debug: !debug }));
    } catch (error) {
      if (!(error instanceof CompileFailure)) throw error;
    }
    const identified = await identify(brick, builds, options);
    if (!identified) return undefined;
    // Where a debug build has no room, the two are one and the same.
    const areSame = builds.some(({ debugWarning }) => debugWarning);
    return { ...identified, isDebug: areSame || (identified.program === builds[0] ? debug : !debug) };
  };
}
