// Runs a controller's modules afresh for each robot, so that no two share a variable and no run depends on the last.
import { Console } from "node:console";
import { createRequire, SourceMap } from "node:module";
import { compileFunction } from "node:vm";
import type { Random } from "../../../common/random.js";
import { causeOf, UserError } from "../../../common/user-error.js";
import { disk, packageFile } from "../../node/disk.js";
import type { Controller } from "./controller.js";

export interface Module {
  /** CommonJS. */
  readonly code: string;
  readonly sourceMap?: string;
  /** The paths of its relative imports. */
  readonly files: ReadonlyMap<string, string>;
}

export interface ControllerCode {
  readonly entry: string;
  /** By path. */
  readonly modules: ReadonlyMap<string, Module>;
}

interface Instance {
  exports: { readonly default?: unknown };
}

type ModuleBody = (
  exports: object,
  require: (name: string) => unknown,
  module: Instance,
  math: Math,
  console: Console,
) => void;

const ERROR_CONSOLE = new Console(process.stderr);
const bodies = new WeakMap<Module, ModuleBody>();

/** Its `Math.random` is `random`, so that a seed gives one run, and its console keeps out of the results. */
export function instantiate(code: ControllerCode, random: Random): Controller {
  const math: Math = Object.create(Math, { random: { value: random } });
  const instances = new Map<string, Instance>();
  const load = (path: string): Instance["exports"] => {
    const [known, module] = [instances.get(path), code.modules.get(path)];
    if (known || !module) return known?.exports ?? {};
    const body =
      bodies.get(module) ??
      (compileFunction(module.code, ["exports", "require", "module", "Math", "console"], {
        filename: path,
      }) as ModuleBody);
    bodies.set(module, body);
    const instance = { exports: {} };
    instances.set(path, instance);
    const require = (name: string): unknown => {
      const file = module.files.get(name);
      // rcxc is the running copy, wherever the controller lies.
      return file ? load(file) : createRequire(/^rcxc(\/|$)/.test(name) ? packageFile("package.json") : path)(name);
    };
    body(instance.exports, require, instance, math, ERROR_CONSOLE);
    return instance.exports;
  };
  let controller: unknown;
  try {
    controller = load(code.entry).default;
  } catch (error) {
    throw failureOf(code, error, "as it was loaded");
  }
  if (typeof controller === "function") return controller as Controller;
  throw new UserError(
    `${disk.shortPath(code.entry)} has no function as its default export. Write "export default function (readings) { return { left: 0, right: 0 }; }". For a brick's program, use the key program.`,
  );
}

/** What a controller has thrown, with the line of its own that it came from. */
export function failureOf({ entry, modules }: ControllerCode, error: unknown, when: string): UserError {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const places = frames.flatMap((frame) =>
    [...modules].flatMap(([path, { sourceMap }]) => {
      const [, line, column] = /^:(\d+):(\d+)/.exec(frame.split(path)[1] ?? "") ?? [];
      if (!line || !sourceMap) return [];
      const found = new SourceMap(JSON.parse(sourceMap)).findEntry(Number(line) - 1, Number(column) - 1);
      return "originalLine" in found ? [`${disk.shortPath(path)}:${found.originalLine + 1}`] : [];
    }),
  );
  const [cause] = causeOf(error).split("\n");
  return new UserError(`${places[0] ?? disk.shortPath(entry)}: the controller failed ${when}: ${cause}`);
}
