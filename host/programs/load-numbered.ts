// The AGV as one robot of a fleet.
//
// A simulator puts it on a virtual brick with `brick.store(withStamp(program))`, from host/protocol/stamp.ts. That is
// what a download leaves there, and a muster starts the program through its stamp.
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import type { WatchableProgram } from "../../compiler/bytecode/program.js";
import type { CompileOptions } from "../../compiler/compile.js";
import { MAX_FLEET } from "../../robot/agv-protocol.js";
import { nextSteps } from "../link/next-steps.js";
import { hasBlanks, withRobotNumber } from "../protocol/numbering.js";
import { stampOf } from "../protocol/stamp.js";
import { IMAGE_FILE, loadProgram } from "./load-program.js";

/** `robot` counts from 1. Each call compiles, so for a whole fleet use `loadUnnumbered` once, and then `numbered`. */
export async function loadNumbered(
  files: Files,
  file: string,
  robot: number,
  options: CompileOptions = {},
): Promise<WatchableProgram> {
  checkRobotNumber(robot);
  return numbered(await loadUnnumbered(files, file, options), robot);
}

/** The build that all robots with this target share. It has blanks for the number, and answers no poll. */
export async function loadUnnumbered(
  files: Files,
  file: string,
  options: CompileOptions = {},
): Promise<WatchableProgram> {
  checkIsSource(file);
  return checkNumberable(file, await loadProgram(files, file, { ...options, isNumbered: true }));
}

/** `robot` counts from 1. */
export function numbered(program: WatchableProgram, robot: number): WatchableProgram {
  checkRobotNumber(robot);
  // Some of a build's properties are worked out only when they are read, which a spread would do.
  const chunks = { value: withRobotNumber(program.chunks, robot), enumerable: true };
  return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(program), chunks }) as WatchableProgram;
}

/** The builds of a file for every number, or none if it cannot be numbered. */
export async function loadAllNumbers(files: Files, file: string, options: CompileOptions): Promise<WatchableProgram[]> {
  try {
    const program = await loadUnnumbered(files, file, options);
    return Array.from({ length: MAX_FLEET }, (_, index) => numbered(program, index + 1));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

function checkRobotNumber(robot: number): void {
  if (Number.isInteger(robot) && robot >= 1 && robot <= MAX_FLEET) return;
  throw new UserError(`There is no robot ${robot}: one tower guides at most ${MAX_FLEET}. Use 1 to ${MAX_FLEET}.`);
}

export function checkIsSource(file: string): void {
  if (IMAGE_FILE.test(file))
    throw new UserError(`${file} is an image, which cannot be given a robot's number. Use the AGV's source, agv.ts.`);
}

export function checkNumberable(file: string, program: WatchableProgram): WatchableProgram {
  if (!hasBlanks(program.chunks) || program.shared[0] !== "report" || program.shared[1] !== "order")
    throw new UserError(
      `${file} cannot be given a robot's number, since it does not answer a fleet's polls as the present AGV does. ` +
        `Make a new copy of agv.ts and agv/ with ${nextSteps.newAgv} in an empty folder, and carry your changes over. ` +
        "Keep report and order as its first shared variables.",
    );
  if (!stampOf(program))
    throw new UserError(
      `${file} has all ten tasks, and a numbered robot needs the last to be started by the tower. Do without one.`,
    );
  return program;
}
