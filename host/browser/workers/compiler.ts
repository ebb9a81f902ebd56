// The compiler's worker. It answers the editor, and builds for the sessions.
import { expose } from "comlink";
import type { WatchableProgram } from "../../../compiler/bytecode/program.js";
import { type CompileOptions, compileProgram } from "../../../compiler/compile.js";
import type { Diagnostic } from "../../../compiler/diagnostics/diagnostic.js";
import type { Language } from "../../dashboard/studio/language.js";
import type { Entry, ProjectFiles } from "../../dashboard/studio/project.js";
import { filesWith } from "../packaged-files.js";

export interface Compiled {
  readonly program?: WatchableProgram;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Compiler {
  compile(files: ProjectFiles, file: string, options: CompileOptions): Promise<Compiled>;
}

const worker: Compiler & Language = {
  compile: async (files, file, options) => compileProgram(filesWith(files), file, options),
  entryOf: async (_, path): Promise<Entry> => ({ world: path.replace(/\.ts$/, ".yaml") }),
};

expose(worker);
