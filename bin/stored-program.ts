// For the commands that need a program's names: which build of a file it is that the brick holds.
import type { WatchableProgram } from "../compiler/program.js";
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import { type Identified, identify } from "../host/link/inspect/identify.js";
import { CompileFailure, loadProgram } from "./load-program.js";

export interface IdentifiedFile extends Identified {
  readonly isDebug: boolean;
}

/** Whether it was downloaded with `--debug` is found out, and `debug` only says which to try first. */
export async function identifyFile(
  brick: ConnectedBrick,
  file: string,
  {
    debug = false,
    ...options
  }: { readonly debug?: boolean; readonly signal: AbortSignal; readonly inAnySlot?: boolean },
): Promise<IdentifiedFile | undefined> {
  const builds: WatchableProgram[] = [await loadProgram(file, { target: brick.target, debug })];
  try {
    builds.push(await loadProgram(file, { target: brick.target, debug: !debug }));
  } catch (error) {
    if (!(error instanceof CompileFailure)) throw error;
  }
  const identified = await identify(brick, builds, options);
  return identified && { ...identified, isDebug: identified.program === builds[0] ? debug : !debug };
}
