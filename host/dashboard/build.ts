// All that the robots run, compiled and listed.

import { UserError } from "../../common/user-error.js";
import { runsOn, type Target } from "../../compiler/bytecode/machine.js";
import { loadProgram } from "../programs/load-program.js";
import { type LoadedWorld, loadWorld, withFirstProgram } from "../programs/load-world.js";
import { DEFAULT_FIRMWARE } from "../sim/brick/firmware.js";
import type { World } from "../world/schema/world.js";
import { type ListedProgram, listController, listProgram } from "./listed-program.js";

export interface Project {
  /** The first robot's program, in place of the world's. */
  readonly file?: string;
  /** Given if each of its robots runs what it names. Otherwise only `file` runs. */
  readonly world?: World;
  readonly target?: Target;
}

export interface Build extends Omit<LoadedWorld, "world"> {
  readonly project: Project;
  readonly isDebug: boolean;
  /** By path. */
  readonly listings: ReadonlyMap<string, ListedProgram>;
  /** The errors of a project that has never built. Its programs are then empty. */
  readonly failure?: string;
}

export async function buildProject(project: Project, isDebug: boolean): Promise<Build> {
  const { file, world, target } = project;
  const loaded = world
    ? await loadWorld(file === undefined ? world : withFirstProgram(world, file), { target, debug: isDebug })
    : await loadAlone(file ?? "", target, isDebug);
  return buildOf(project, loaded, isDebug);
}

/** Of a project that has just been loaded. */
export function buildOf(project: Project, loaded: Omit<LoadedWorld, "world">, isDebug: boolean): Build {
  const listings = new Map([
    ...[...loaded.programs].map(([path, program]) => [path, listProgram(program, path, isDebug)] as const),
    ...[...loaded.controllers].map(([path, { modules }]) => [path, listController(path, [...modules.keys()])] as const),
  ]);
  return { ...loaded, project, isDebug, listings };
}

/** It stands in for a project whose source has errors, so that the page can show them beside that source. */
export function failedBuild(project: Project, isDebug: boolean, failure: string): Build {
  const listings = new Map<string, ListedProgram>();
  for (const path of sourcesOf(project)) {
    const bare = listController(path, [path]);
    const isOnHost = project.world?.robots?.some(({ controller }) => controller === path);
    listings.set(path, { ...bare, view: { ...bare.view, isDebug, isOnHost } });
  }
  const firmware = DEFAULT_FIRMWARE[project.target ?? "rcx2"];
  return { firmware, programs: new Map(), controllers: new Map(), project, isDebug, listings, failure };
}

/** The paths of its programs and controllers. */
export function sourcesOf({ file, world = {} }: Project): string[] {
  const { robots = [] } = file === undefined ? world : withFirstProgram(world, file);
  return robots.flatMap(({ program, controller }) => controller ?? program ?? []);
}

async function loadAlone(
  file: string,
  target: Target | undefined,
  debug: boolean,
): Promise<Omit<LoadedWorld, "world">> {
  const program = await loadProgram(file, { target, debug });
  if (target && !runsOn(program.target, target))
    throw new UserError(`${file} is built for rcx2, and the brick is an rcx1. Build it for rcx1.`);
  const firmware = DEFAULT_FIRMWARE[target ?? program.target];
  return { firmware, programs: new Map([[file, program]]), controllers: new Map() };
}

export function listingOf({ listings }: Build, path: string | undefined): ListedProgram {
  return listings.get(path ?? "") ?? listController("no program", []);
}

export function isSameBuild(a: Build, b: Build): boolean {
  const textOf = ({ listings }: Build): string => JSON.stringify([...listings.values()].map(({ view }) => view));
  return textOf(a) === textOf(b);
}
