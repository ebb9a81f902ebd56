// Reads a controller and the files that it imports, as plain data that a worker thread can be handed.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decodeText } from "../../../compiler/decode-text.js";
import { transpile } from "../../../compiler/frontend/transpile.js";
import { shortPath, sizeOfFile } from "../../../compiler/paths.js";
import { causeOf, UserError } from "../../../compiler/user-error.js";
import type { ControllerCode, Module } from "./instantiate.js";

const MAX_FILE_MB = 5;

export function readModules(file: string): ControllerCode {
  const modules = new Map<string, Module>();
  const visit = (path: string, hint: string): void => {
    if (modules.has(path)) return;
    const { imports, ...code } = /\.json$/i.test(path)
      ? asModule(read(path, hint), path)
      : transpile(read(path, hint), path);
    const files = new Map(imports.filter((name) => name.startsWith(".")).map((name) => [name, find(name, path)]));
    modules.set(path, { ...code, files });
    for (const imported of files.values()) visit(imported, `Check the imports of ${shortPath(path)}.`);
  };
  const entry = resolve(file);
  visit(entry, "Give the path of a TypeScript file whose default export is the controller.");
  return { entry, modules };
}

function read(path: string, hint: string): string {
  try {
    if (sizeOfFile(path) > MAX_FILE_MB * 1_000_000) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    const text = decodeText(readFileSync(path));
    if (text.includes("\0")) throw new Error("it is not text in UTF-8");
    return text;
  } catch (error) {
    throw new UserError(`Cannot read ${shortPath(path)}: ${causeOf(error)}. ${hint}`);
  }
}

function asModule(json: string, path: string): { readonly code: string; readonly imports: readonly string[] } {
  try {
    JSON.parse(json);
  } catch (error) {
    throw new UserError(`${shortPath(path)} is not JSON: ${causeOf(error)}. Mend it, or save it again.`);
  }
  return { code: `module.exports = JSON.parse(${JSON.stringify(json)});`, imports: [] };
}

/** As in TypeScript, `./rule.js` and `./rule` both mean `rule.ts`, and a folder means its `index.ts`. */
function find(name: string, importer: string): string {
  const path = resolve(dirname(importer), name);
  return [`${path}.ts`, join(path, "index.ts"), path.replace(/(\.m?)js$/, "$1ts")].find(existsSync) ?? path;
}
