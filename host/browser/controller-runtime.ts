// Runs host controllers in a worker, where there are no packages.
import { SourceMapConsumer } from "source-map-js";
import type { Files } from "../../common/files.js";
import { networkFrom } from "../lab/learning/weights-file.js";
import type { ControllerRuntime } from "../sim/controllers/instantiate.js";

const HOST = new Proxy<Record<PropertyKey, unknown>>(
  { __esModule: true, networkFrom },
  { get: (names, name) => (name in names ? names[name] : refuse(`${String(name)} of rcxc/host`)) },
);

function refuse(what: string): never {
  throw new Error(`${what} is not there in a browser. Run this world with "rcxc sim".`);
}

export function workerRuntime(files: Files): ControllerRuntime {
  return {
    console,
    // The code begins on the first line, and is named, so that a stack trace leads to its source.
    compile: (code, parameters, path) =>
      // biome-ignore lint/security/noGlobalEval: A controller is the user's own JavaScript.
      globalThis.eval(`(function (${parameters.join()}) {${code}\n})\n//# sourceURL=${path}`),
    require: (name) => (name === "rcxc/host" ? HOST : refuse(`the package ${name}`)),
    originalLine(sourceMap, line, column): number | undefined {
      const found = new SourceMapConsumer(JSON.parse(sourceMap)).originalPositionFor({ line: line + 1, column });
      return found.line ? found.line - 1 : undefined;
    },
    shortPath: (path) => files.shortPath(path),
  };
}
