// A program from a file: compiled, or read as an image.

import { readFileSync } from "node:fs";
import { counted } from "../../common/counted.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { runsOn } from "../../compiler/bytecode/machine.js";
import { type Program, readImage, type WatchableProgram } from "../../compiler/bytecode/program.js";
import type { BuildOptions, CompileOptions } from "../../compiler/compile.js";
import { type Diagnostic, formatDiagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { disk } from "../node/disk.js";

/** Many times what a brick holds, with every name that an image can carry. */
const MAX_IMAGE_BYTES = 1_000_000;

export class CompileFailure extends UserError {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super([...diagnostics.map(formatDiagnostic), `${counted(diagnostics.length, "error")}.`].join("\n\n"));
  }
}

export async function compileFile(file: string, options: BuildOptions): Promise<WatchableProgram> {
  // Loaded only now, since ts-morph is slow to load.
  const { compileProgram } = await import("../../compiler/compile.js");
  const { program, diagnostics } = compileProgram(disk, file, options);
  if (program) return program;
  const failure = new CompileFailure(diagnostics);
  if (diagnostics.some(({ message }) => message.includes('"rcxc/host"')))
    failure.message += " If this is a host controller, name it under a robot's key controller, in a world file.";
  throw failure;
}

/** Gives the file's size, or says why it cannot be read. */
export function checkReadable(file: string): number {
  try {
    return disk.sizeOf(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a .ts program or an .rcx image.`);
  }
}

/** An `.rcx` image is taken as it is. Anything else is compiled. */
export async function loadProgram(file: string, options: CompileOptions): Promise<WatchableProgram> {
  return /\.rcx$/i.test(file) ? loadImage(file) : compileFile(file, options);
}

export function loadImage(file: string): Program {
  if (checkReadable(file) > MAX_IMAGE_BYTES)
    throw new UserError(`${file} is too large to be an .rcx image. Check the path.`);
  try {
    return readImage(readFileSync(file));
  } catch (error) {
    throw new UserError(`${file}: ${causeOf(error)}`);
  }
}

/** For a simulation: refuses an image that the target which was asked for cannot run. */
export async function loadRunnable(file: string, options: CompileOptions): Promise<WatchableProgram> {
  const program = await loadProgram(file, options);
  if (!options.target || runsOn(program.target, options.target)) return program;
  throw new UserError(`${file} is built for rcx2. Build it for rcx1, or leave out --target.`);
}
