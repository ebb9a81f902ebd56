// How `sim --ui` begins. Errors in a source do not end it, since the save that mends them is noticed.

import { statSync } from "node:fs";
import { UserError } from "../common/user-error.js";
import { type Build, buildOf, buildProject, failedBuild, type Project, sourcesOf } from "../host/dashboard/build.js";
import { SimulatedRig, type SimulationOptions } from "../host/dashboard/rigs/simulated-rig.js";
import { disk } from "../host/node/disk.js";
import { CompileFailure } from "../host/programs/load-program.js";
import { instantiate } from "../host/sim/controllers/instantiate.js";
import { loadSimulated, type SimWorldFlags } from "./sim-world.js";

/** `file` is as it was typed: a program, or a world. A wrong path or a wrong world is thrown. */
export async function firstRig(
  project: Project,
  file: string,
  flags: SimWorldFlags,
  options: SimulationOptions,
): Promise<SimulatedRig> {
  const { debug = false } = flags;
  const rigOf = (build: Build): SimulatedRig => new SimulatedRig(project.world, build, options);
  try {
    if (project.world) return rigOf(buildOf(project, await loadSimulated(file, flags), debug));
    return rigOf(await buildProject(project, debug));
  } catch (error) {
    if (!(error instanceof UserError) || !sourcesOf(project).every(isFile)) throw error;
    if (!(error instanceof CompileFailure) && !(await hasFaultyController(project))) throw error;
    console.error(error.message);
    return rigOf(failedBuild(project, debug, error.message));
  }
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

async function hasFaultyController({ world }: Project): Promise<boolean> {
  // Loaded only now, since ts-morph is slow to load.
  const { loadController } = await import("../host/programs/load-controller.js");
  try {
    for (const { controller } of world?.robots ?? [])
      if (controller !== undefined) instantiate(loadController(disk, controller), Math.random);
    return false;
  } catch (error) {
    return error instanceof UserError;
  }
}
