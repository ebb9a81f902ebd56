// Reads a controller and the files that it imports, as plain data that a worker thread can be handed.

import { dirname, resolve } from "pathe";
import type { Files } from "../../common/files.js";
import { readText } from "../../common/read-text.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { SourceFileSystem } from "../../compiler/frontend/source/file-system.js";
import { resolveImport } from "../../compiler/frontend/source/resolve.js";
import { transpile } from "../../compiler/frontend/source/transpile.js";
import { ControllerError, type ControllerSource, type Module } from "../sim/controllers/instantiate.js";

const MAX_FILE_MB = 5;

export function loadController(files: Files, file: string): ControllerSource {
  const fileSystem = new SourceFileSystem(files);
  const modules = new Map<string, Module>();
  const visit = (path: string, hint: string): void => {
    if (modules.has(path)) return;
    const shownPath = files.shortPath(path);
    const text = readText(files, shownPath, MAX_FILE_MB, hint);
    const { imports, ...code } = /\.json$/i.test(path) ? asModule(text, shownPath) : transpile(text, shownPath);
    const find = (name: string): string => resolveImport(fileSystem, name, path)?.code ?? resolve(dirname(path), name);
    const imported = new Map(imports.filter((name) => name.startsWith(".")).map((name) => [name, find(name)]));
    modules.set(path, { ...code, files: imported });
    for (const next of imported.values()) visit(next, `Check the imports of ${shownPath}.`);
  };
  const entry = files.absolute(file);
  try {
    visit(entry, "Give the path of a TypeScript file whose default export is the controller.");
  } catch (error) {
    throw error instanceof UserError ? new ControllerError(error.message) : error;
  }
  return { entry, modules };
}

function asModule(json: string, path: string): { readonly code: string; readonly imports: readonly string[] } {
  try {
    JSON.parse(json);
  } catch (error) {
    throw new UserError(`${path} is not JSON: ${causeOf(error)}. Mend it, or save it again.`);
  }
  return { code: `module.exports = JSON.parse(${JSON.stringify(json)});`, imports: [] };
}
