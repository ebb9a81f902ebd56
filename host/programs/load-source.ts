// From a program, a world or both to the project that runs them.
import type { Files } from "../../common/files.js";
import { parseLot, withFirstProgram } from "../world/lot.js";
import type { World } from "../world/schema/world.js";
import type { LoadOptions, Project } from "./load-build.js";

/** With no world, the program runs on a bench. */
export interface SimSource {
  readonly program?: string;
  readonly lotFile?: string;
  readonly world?: World;
}

export const hasCode = ({ robots = [] }: World): boolean =>
  robots.some(({ program, controller }) => (program ?? controller) !== undefined);

/** A mistake in the lot file that `load` finds is given its line. */
export async function withProject<Result>(
  files: Files,
  { program, lotFile, world }: SimSource,
  { target, debug }: LoadOptions,
  load: (project: Project) => Promise<Result>,
): Promise<Result> {
  const parseAndLoad = (): Promise<Result> => {
    const lot = world && parseLot(withFirstProgram(world, program));
    return load({ file: program, lot, target, debug });
  };
  if (lotFile === undefined) return parseAndLoad();
  return (await import("../world/world-file.js")).withLineNumbers(files, lotFile, parseAndLoad);
}
