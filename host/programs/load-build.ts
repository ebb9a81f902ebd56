// All that the robots of a project run: compiled, read and listed.
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { MAX_INT, MIN_INT, runsOn, type Target } from "../../compiler/bytecode/machine.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { DEFAULT_FIRMWARE } from "../sim/brick/firmware.js";
import { ControllerError, type ControllerSource } from "../sim/controllers/instantiate.js";
import type { RobotCode } from "../sim/runs/run.js";
import type { Lot, RobotEntry } from "../world/lot.js";
import { WorldError } from "../world/schema/parts.js";
import { type ListedProgram, listProgram, listSource, readSources } from "./listed-program.js";
import { CompileFailure, loadProgram } from "./load-program.js";

export interface LoadOptions {
  /** By default rcx2, unless all the programs are images for rcx1. */
  readonly target?: Target;
  readonly debug?: boolean;
}

export interface Project extends LoadOptions {
  /** The first robot's program, if it was named apart from a lot file. */
  readonly file?: string;
  /** Given if each of its robots runs what it names. Otherwise only `file` runs. */
  readonly lot?: Lot;
  /** For the dashboard: the robots of `lot` are numbered AGVs, which wait to be guided. */
  readonly isFleet?: boolean;
}

export interface Build extends RobotCode {
  readonly project: Project;
  /** By path. */
  readonly listings: ReadonlyMap<string, ListedProgram>;
  /** The errors of a project that has never built. It then has no programs and no controllers. */
  readonly failure?: string;
}

export class WrongTargetError extends UserError {
  constructor(readonly file: string) {
    super(`${file} is built for rcx2. Build it for rcx1, or leave out --target.`);
  }
}

const robotsOf = ({ file, lot }: Project): readonly RobotEntry[] => lot?.robotEntries ?? [{ program: file }];

/** Compiles each program and reads each controller, once however many robots have it. */
export async function loadBuild(files: Files, project: Project): Promise<Build> {
  const { lot, target, debug = false } = project;
  const programs = new Map<string, Program>();
  const controllers = new Map<string, ControllerSource>();
  const listings = new Map<string, ListedProgram>();
  for (const [index, robot] of robotsOf(project).entries()) {
    const { program: file, controller } = robot;
    if (controller !== undefined && !controllers.has(controller)) {
      // Loaded only now, since ts-morph is slow to load.
      const source = (await import("./load-controller.js")).loadController(files, controller);
      controllers.set(controller, source);
      listings.set(controller, listSource(controller, readSources(files, [...source.modules.keys()]), true));
    }
    if (file === undefined) continue;
    // A program for the oldest firmware runs on the others too.
    const isForOldest = robotsOf(project).some((it) => it.program === file && it.firmware === DEFAULT_FIRMWARE.rcx1);
    const options = { target: isForOldest ? "rcx1" : target, debug } as const;
    const program = programs.get(file) ?? (await loadProgram(files, file, options));
    if (target && !runsOn(program.target, target)) throw new WrongTargetError(file);
    checkShared(robot, index, program, lot?.layout.finish?.agree);
    if (!programs.has(file)) listings.set(file, listProgram(files, program, file, debug));
    programs.set(file, program);
  }
  const allOlder = programs.size > 0 && [...programs.values()].every((program) => program.target === "rcx1");
  const firmware = DEFAULT_FIRMWARE[target ?? (allOlder ? "rcx1" : "rcx2")];
  return { firmware, programs, controllers, project, listings };
}

/** Stands in for a project whose source has errors, so that they can be shown beside it. Rethrows any other error. */
export function failedBuild(files: Files, project: Project, error: unknown): Build {
  if (!(error instanceof CompileFailure || error instanceof ControllerError)) throw error;
  const listings = new Map<string, ListedProgram>();
  for (const { program, controller } of robotsOf(project)) {
    const path = controller ?? program;
    if (path === undefined) continue;
    if (!files.statusIfThere(path)?.isFile) throw error;
    listings.set(path, listSource(path, readSources(files, [path]), project.lot && path === controller, project.debug));
  }
  return { ...unbuilt(project), listings, failure: error.message };
}

/** Its robots stand still. */
export function unbuilt(project: Project): Build {
  const firmware = DEFAULT_FIRMWARE[project.target ?? "rcx2"];
  return { firmware, programs: new Map(), controllers: new Map(), project, listings: new Map() };
}

export function listingOf({ listings }: Build, path: string | undefined): ListedProgram {
  return listings.get(path ?? "") ?? listSource("no program", [], true);
}

export function isSameBuild(a: Build, b: Build): boolean {
  const textOf = ({ listings }: Build): string => JSON.stringify([...listings.values()].map(({ listing }) => listing));
  return textOf(a) === textOf(b);
}

function checkShared(
  { program: file, shared = {} }: RobotEntry,
  index: number,
  program: Program,
  agreed?: string,
): void {
  const checkName = (name: string, path: readonly PropertyKey[]): void => {
    if (program.shared.includes(name)) return;
    const hint = program.shared.length > 0 ? `Use ${program.shared.join(", ")}.` : "Export one, made with shared().";
    throw new WorldError(path, `${file} has no shared variable "${name}". ${hint}`);
  };
  if (agreed !== undefined) checkName(agreed, ["finish", "agree"]);
  for (const [name, value] of Object.entries(shared)) {
    const path = ["robots", index, "shared", name];
    checkName(name, path);
    const unfit = [value]
      .flat()
      .map(Number)
      .find((it) => !Number.isInteger(it) || it < MIN_INT || it > MAX_INT);
    if (unfit !== undefined)
      throw new WorldError(
        path,
        `On a brick, ${name} cannot be ${unfit}. Use a whole number from ${MIN_INT} to ${MAX_INT}.`,
      );
  }
}
