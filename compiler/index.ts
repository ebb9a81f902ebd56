import { disk } from "../host/node/disk.js";
import { type CompileOptions, type CompileResult, compileProgram } from "./compile.js";

export { writeImage } from "./bytecode/image.js";
export type { Target } from "./bytecode/machine.js";
export { type Program, readImage } from "./bytecode/program.js";
export { type Diagnostic, formatDiagnostic } from "./diagnostics/diagnostic.js";
export type { CompileOptions, CompileResult };

/** Compiles the program whose main file is `file`. */
export function compile(file: string, options: CompileOptions = {}): CompileResult {
  const { program: watchable, diagnostics } = compileProgram(disk, file, options);
  if (!watchable) return { diagnostics };
  const { variables: _, isDebug: _isDebug, ...program } = watchable;
  return { program, diagnostics };
}
