// Runs a program as real JavaScript.
import { posix } from "node:path";
import { instrument } from "./instrument.js";
import { createModel } from "./model.js";
import { boundedArray, createHooks } from "./runtime.js";
import { Tasks } from "./tasks.js";

export const MAIN = "main.ts";
/** A program is run several times in a row, with other readings. */
let latest = {};

function resolve(files, from, specifier) {
  const base = posix.join(posix.dirname(from), specifier);
  const found = [base.replace(/\.js$/, ".ts"), `${base}.ts`, `${base}/index.ts`].find((name) => name in files);
  if (!found) throw new Error(`there is no module ${specifier}`);
  return found;
}

/** Leaves out those whose declarations never ran, the program having stopped first. */
function exportsOf({ exports }) {
  return Object.keys(exports).flatMap((name) => {
    try {
      return [[name, exports[name]]];
    } catch {
      return [];
    }
  });
}

/**
 * Gives the trace's lines, each exported shared variable's first value, and the incidents, such as
 * `overflow at main.ts:3`, which has those only if it `watches`. Throws if the program does not end, or does what has
 * no defined result.
 */
export function runInNode(files, trace, watches = false) {
  const [tasks, cells, incidents] = [new Tasks(), new Map(), new Set()];
  const robot = createModel(trace, tasks, cells);
  const modules = new Map();

  function load(name) {
    if (modules.has(name)) return modules.get(name).exports;
    const module = { exports: {} };
    modules.set(name, module);
    if (name.endsWith(".json")) {
      const data = JSON.parse(files[name], (_, value) => (Array.isArray(value) ? boundedArray(value) : value));
      return Object.assign(module, { exports: data }).exports;
    }
    const scope = {
      module,
      require: (specifier) => (specifier === "rcxc/robot" ? robot : load(resolve(files, name, specifier))),
      ...createHooks(
        trace,
        (kind, line) => incidents.add(`${kind} at ${name}:${line}`),
        () => tasks.turn(),
      ),
    };
    if (latest.text !== files[name] || latest.watches !== watches)
      latest = {
        text: files[name],
        watches,
        run: new Function(...Object.keys(scope), instrument(files[name], watches)),
      };
    latest.run(...Object.values(scope));
    return module.exports;
  }

  tasks.start({ body: () => load(MAIN) });
  tasks.letOthersRun();

  // The main file is the first, and its name for a variable counts.
  const firstValues = {};
  for (const [name, value] of [...modules.values()].flatMap(exportsOf)) {
    const cell = cells.get(value);
    if (!cell || cell.name) continue;
    cell.name = name;
    firstValues[name] = cell.initial;
  }
  return { lines: trace.lines(), firstValues, incidents };
}
