// A program from a file: compiled, or read as an image.

import { counted } from "../../common/counted.js";
import type { Files } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { type Program, readImage, type WatchableProgram } from "../../compiler/bytecode/program.js";
import type { BuildOptions, CompileOptions } from "../../compiler/compile.js";
import { type Diagnostic, formatDiagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { numberedFiles } from "./numbered-files.js";

/** Many times what a brick holds, with every name that an image can carry. */
const MAX_IMAGE_BYTES = 1_000_000;

export const IMAGE_FILE: RegExp = /\.rcx$/i;

export class CompileFailure extends UserError {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super([...diagnostics.map(formatDiagnostic), `${counted(diagnostics.length, "error")}.`].join("\n\n"));
  }
}

export interface Numbering {
  /** Builds the AGV for a fleet, with blanks for the robot's number. */
  readonly isNumbered?: boolean;
}

export async function compileFile(
  files: Files,
  file: string,
  { isNumbered, ...options }: BuildOptions & Numbering,
): Promise<WatchableProgram> {
  // Loaded only now, since ts-morph is slow to load.
  const { compileProgram } = await import("../../compiler/compile.js");
  const { program, diagnostics } = compileProgram(isNumbered ? numberedFiles(files) : files, file, options);
  if (program) return program;
  const failure = new CompileFailure(diagnostics);
  const hostImport = (await import("../../compiler/diagnostics/catalogue.js")).errors.unknownModule("rcxc/host");
  if (diagnostics.some(({ message }) => message === hostImport.message))
    failure.message += " If this is a host controller, name it under a robot's key controller, in a world file.";
  throw failure;
}

/** Gives the file's size, or says why it cannot be read. */
export function checkReadable(files: Files, file: string): number {
  try {
    return files.sizeOf(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a .ts program or an .rcx image.`);
  }
}

type Compile = (file: string, options: CompileOptions & Numbering) => Promise<WatchableProgram>;

const delegates = new WeakMap<Files, Compile>();

/** From now on, `loadProgram` leaves the compiling of these files to `compile`, which may keep its builds. */
export function delegateCompiles(files: Files, compile: Compile): void {
  delegates.set(files, compile);
}

/** An `.rcx` image is taken as it is. Anything else is compiled. */
export async function loadProgram(
  files: Files,
  file: string,
  options: CompileOptions & Numbering,
): Promise<WatchableProgram> {
  if (IMAGE_FILE.test(file)) return readImageFile(files, file);
  return delegates.get(files)?.(file, options) ?? compileFile(files, file, options);
}

export function readImageFile(files: Files, file: string): Program {
  if (checkReadable(files, file) > MAX_IMAGE_BYTES)
    throw new UserError(`${file} is too large to be an .rcx image. Check the path.`);
  try {
    return readImage(files.read(file));
  } catch (error) {
    throw new UserError(`${file}: ${causeOf(error)}`);
  }
}
