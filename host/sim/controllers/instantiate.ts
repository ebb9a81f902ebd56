// Runs a controller's modules afresh for each robot, so that no two share a variable and no run depends on the last.
import type { Random } from "../../../common/random.js";
import { causeOf, UserError } from "../../../common/user-error.js";
import type { Controller } from "./controller.js";

export interface Module {
  /** CommonJS. */
  readonly code: string;
  readonly sourceMap?: string;
  /** The paths of its relative imports. */
  readonly files: ReadonlyMap<string, string>;
}

/** Plain data, which a worker thread can be handed. */
export interface ControllerSource {
  readonly entry: string;
  /** By path. */
  readonly modules: ReadonlyMap<string, Module>;
}

/** What a platform supplies for running a controller's JavaScript. */
export interface ControllerRuntime {
  /** It must keep out of the run's results. */
  readonly console: Console;
  /** Makes a function of `code`, whose stack frames name `path`. */
  compile(code: string, parameters: string[], path: string): unknown;
  /** Loads a package for the module at `from`. */
  require(name: string, from: string): unknown;
  /** All lines and columns count from 0. */
  originalLine(sourceMap: string, line: number, column: number): number | undefined;
  shortPath(path: string): string;
}

export interface ControllerCode extends ControllerSource {
  readonly runtime: ControllerRuntime;
}

/** A mistake in a controller's own source. */
export class ControllerError extends UserError {}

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

const PARAMETERS = ["exports", "require", "module", "Math", "console"];
const bodies = new WeakMap<Module, ModuleBody>();

/** Its `Math.random` is `random`, so that a seed gives one run. */
export function instantiate(code: ControllerCode, random: Random): Controller {
  const { runtime } = code;
  const math: Math = Object.create(Math, { random: { value: random } });
  const instances = new Map<string, Instance>();
  const load = (path: string): Instance["exports"] => {
    const known = instances.get(path);
    const module = code.modules.get(path);
    if (known || !module) return known?.exports ?? {};
    const body = bodies.get(module) ?? (runtime.compile(module.code, PARAMETERS, path) as ModuleBody);
    bodies.set(module, body);
    const instance = { exports: {} };
    instances.set(path, instance);
    const require = (name: string): unknown => {
      const file = module.files.get(name);
      return file ? load(file) : runtime.require(name, path);
    };
    body(instance.exports, require, instance, math, runtime.console);
    return instance.exports;
  };
  let controller: unknown;
  try {
    controller = load(code.entry).default;
  } catch (error) {
    throw failureOf(code, error, "as it was loaded");
  }
  if (typeof controller === "function") return controller as Controller;
  throw new ControllerError(
    `${runtime.shortPath(code.entry)} has no function as its default export. Write "export default function (readings) { return { left: 0, right: 0 }; }". For a brick's program, use the key program.`,
  );
}

/** What a controller has thrown, with the line of its own that it came from. */
export function failureOf({ entry, modules, runtime }: ControllerCode, error: unknown, when: string): UserError {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const places = frames.flatMap((frame) =>
    [...modules].flatMap(([path, { sourceMap }]) => {
      const [, line, column] = /^:(\d+):(\d+)/.exec(frame.split(path)[1] ?? "") ?? [];
      if (!line || !sourceMap) return [];
      const original = runtime.originalLine(sourceMap, Number(line) - 1, Number(column) - 1);
      return original === undefined ? [] : [`${runtime.shortPath(path)}:${original + 1}`];
    }),
  );
  const [cause] = causeOf(error).split("\n");
  return new ControllerError(`${places[0] ?? runtime.shortPath(entry)}: the controller failed ${when}: ${cause}`);
}
