// Reads a controller and the files that it imports, as plain data that a worker thread can be handed.

import { dirname, resolve } from "pathe";
import type { Files } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { SourceFileSystem } from "../../compiler/frontend/source/file-system.js";
import { resolveImport } from "../../compiler/frontend/source/resolve.js";
import { transpile } from "../../compiler/frontend/source/transpile.js";
import type { ControllerCode, Module } from "../sim/controllers/instantiate.js";

const MAX_FILE_MB = 5;

export function loadController(files: Files, file: string): ControllerCode {
  const fileSystem = new SourceFileSystem(files);
  const modules = new Map<string, Module>();
  const visit = (path: string, hint: string): void => {
    if (modules.has(path)) return;
    const shownPath = files.shortPath(path);
    const text = read(fileSystem, shownPath, hint);
    const { imports, ...code } = /\.json$/i.test(path) ? asModule(text, shownPath) : transpile(text, shownPath);
    const find = (name: string): string => resolveImport(fileSystem, name, path)?.code ?? resolve(dirname(path), name);
    const imported = new Map(imports.filter((name) => name.startsWith(".")).map((name) => [name, find(name)]));
    modules.set(path, { ...code, files: imported });
    for (const next of imported.values()) visit(next, `Check the imports of ${shownPath}.`);
  };
  const entry = files.absolute(file);
  visit(entry, "Give the path of a TypeScript file whose default export is the controller.");
  return { entry, modules };
}

function read(fileSystem: SourceFileSystem, path: string, hint: string): string {
  try {
    if (fileSystem.files.sizeOf(path) > MAX_FILE_MB * 1_000_000) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    const text = fileSystem.readFileSync(path);
    if (text.includes("\0")) throw new Error("it is not text in UTF-8");
    return text;
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${causeOf(error)}. ${hint}`);
  }
}

function asModule(json: string, path: string): { readonly code: string; readonly imports: readonly string[] } {
  try {
    JSON.parse(json);
  } catch (error) {
    throw new UserError(`${path} is not JSON: ${causeOf(error)}. Mend it, or save it again.`);
  }
  return { code: `module.exports = JSON.parse(${JSON.stringify(json)});`, imports: [] };
}
