// What an editor can learn of a file in far less time than a build takes.
import { ts } from "ts-morph";
import type { Files } from "../../../common/files.js";
import { type Diagnostic, Diagnostics, Refusal } from "../../diagnostics/diagnostic.js";
import { check } from "../check/check.js";
import { SourceFileSystem } from "../source/file-system.js";
import { load } from "../source/load.js";
import { readSource } from "../source/read-source.js";
import { resolveImport } from "../source/resolve.js";

function errorsOf(work: (diagnostics: Diagnostics) => unknown): Diagnostic[] {
  const diagnostics = new Diagnostics();
  try {
    work(diagnostics);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    diagnostics.report(error.problem, error.span);
  }
  return diagnostics.sorted();
}

/** The errors that a build finds before it lowers the program. */
export function checkProgram(files: Files, main: string): Diagnostic[] {
  return errorsOf((diagnostics) => check(load(files, main, diagnostics), diagnostics));
}

/** What would keep a program from importing this JSON file. */
export function checkData(files: Files, file: string): Diagnostic[] {
  return errorsOf(() => readSource(new SourceFileSystem(files), file));
}

/** The names of the modules that a text imports, found without parsing it. */
export function importedNames(text: string): string[] {
  return ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
}

export function importedFile(files: Files, name: string, from: string): string | undefined {
  const found = resolveImport(new SourceFileSystem(files), name, files.absolute(from));
  return found && files.shortPath(found.types);
}
