import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { type Build, loadBuild, type Project, WrongTargetError } from "../programs/load-build.js";

/** A lone program may be for a real brick, whose target no flag can change. */
export function loadProject(files: Files, project: Project): Promise<Build> {
  return loadBuild(files, project).catch((error: unknown) => {
    if (project.lot || !(error instanceof WrongTargetError)) throw error;
    throw new UserError(`${error.file} is built for rcx2, and the brick is an rcx1. Build it for rcx1.`);
  });
}
