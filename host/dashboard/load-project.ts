import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { speaksProtocol } from "../navigator/navigate.js";
import { listProgram } from "../programs/listed-program.js";
import { type Build, listingOf, loadBuild, type Project, unbuilt, WrongTargetError } from "../programs/load-build.js";
import { loadAgvs, packagedAgvOf } from "../setup/simulated-fleet.js";
import type { Lot } from "../world/lot.js";

/** A lone program may be for a real brick, whose target no flag can change. */
export function loadProject(files: Files, project: Project): Promise<Build> {
  if (project.isFleet && project.lot) return loadFleet(files, project, project.lot);
  return loadBuild(files, project).catch((error: unknown) => {
    if (project.lot || !(error instanceof WrongTargetError)) throw error;
    throw new UserError(`${error.file} is built for rcx2, and the brick is an rcx1. Build it for rcx1.`);
  });
}

/** A world whose robots all run the AGV, or nothing, is a fleet that waits to be guided. */
export async function loadWorld(files: Files, project: Project): Promise<Build> {
  const build = await loadProject(files, project);
  const { robots = [], robotEntries = [], layout } = project.lot ?? {};
  const isFleet =
    robots.length > 1 &&
    robots.length === robotEntries.length &&
    layout?.hasGridTape &&
    robots.every(
      ({ program, controller, isPlacedFreely }) =>
        !isPlacedFreely &&
        controller === undefined &&
        (program === undefined || speaksProtocol(listingOf(build, program).program)),
    );
  return isFleet ? loadProject(files, { ...project, isFleet }) : build;
}

/** Each robot of a fleet has a build of its own, which is known by this in place of a path. */
export const fleetKeyOf = (robot: number): string => `robot ${robot + 1}`;

/** The files that a build was made from, without their imports. */
export function sourcesOf(files: Files, { project, listings }: Build): string[] {
  const fleet = project.isFleet ? project.lot?.robots : undefined;
  return [...new Set(fleet?.map(({ program = packagedAgvOf(files) }) => program) ?? listings.keys())];
}

async function loadFleet(files: Files, project: Project, lot: Lot): Promise<Build> {
  const agvs = await loadAgvs(files, lot, project);
  const listings = new Map(
    lot.robots.map(({ program = packagedAgvOf(files) }, robot) => [
      fleetKeyOf(robot),
      listProgram(files, agvs[robot], program, project.debug ?? false),
    ]),
  );
  return { ...unbuilt(project), programs: new Map(agvs.map((agv, robot) => [fleetKeyOf(robot), agv])), listings };
}
