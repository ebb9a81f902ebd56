import { Console } from "node:console";
import { createRequire, SourceMap } from "node:module";
import { compileFunction } from "node:vm";
import type { ControllerRuntime } from "../sim/controllers/instantiate.js";
import { disk, packageFile } from "./disk.js";

export const nodeRuntime: ControllerRuntime = {
  console: new Console(process.stderr),
  compile: (code, parameters, filename) => compileFunction(code, parameters, { filename }),
  // rcxc is the running copy, wherever the controller lies.
  require: (name, from) => createRequire(/^rcxc(\/|$)/.test(name) ? packageFile("package.json") : from)(name),
  originalLine(sourceMap, line, column): number | undefined {
    const found = new SourceMap(JSON.parse(sourceMap)).findEntry(line, column);
    return "originalLine" in found ? found.originalLine : undefined;
  },
  shortPath: (path) => disk.shortPath(path),
};
