// Arithmetic that pays to fork. It is written in JavaScript, and `typed` makes it a snippet.
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { runRound } from "../../host/sim/brick/scheduler.js";
import { VirtualBrick } from "../../host/sim/brick/virtual-brick.js";
import { compileFiles } from "./oracle/build.js";
import { MAIN } from "./oracle/in-node.js";
import { wholeProgram } from "./oracle/prelude.js";
import { startOn } from "./start-on.js";

/** Two layers, so that its fork has several joins. It takes 0 to 255. */
export const NETWORK = `
  const clamp = (x) => Math.max(0, Math.min(x, 99));
  const neuron = (xs, ws) => clamp(Math.trunc(xs.reduce((sum, x, i) => sum + x * ws[i], 900) / 37));
  const think = (x) => {
    const inputs = [x, 255 - x, x & 15, x & 60];
    const hidden = [[9, -4, 31, 5], [-3, 8, -17, 11], [2, 3, 53, -21], [6, -2, -29, 19]].map((ws) => neuron(inputs, ws));
    const [a, b] = [[7, -5, 13, 3], [-6, 14, 4, 9]].map((ws) => neuron(hidden, ws));
    return a * 100 + b;
  };`;

/** One layer, and so one join. */
export const LAYER = `
  const step = (x, k) => Math.trunc((x * k + 11) / 64) & 255;
  const chain = (x, ks) => ks.reduce(step, x);
  const think = (x) => chain(x, [67, 91, 45, 77, 83]) + chain(x, [59, 99, 71, 53, 87]) * 3 + chain(x, [73, 61, 95, 49, 79]) * 7;`;

export const CODES = { "one join": LAYER, "several joins": NETWORK };

export const inJavaScript = (source) => new Function(`${source}; return think;`)();

export const typed = (source) =>
  source.replace(/\(([a-z, ]+)\) =>/g, (_, names) => {
    const types = names.split(", ").map((name) => `${name}: ${name.endsWith("s") ? "number[]" : "number"}`);
    return `(${types.join(", ")}) =>`;
  });

export function buildSnippet(source, options) {
  const { program, diagnostics } = compileFiles({ [MAIN]: wholeProgram(source) }, { verifiesIr: true, ...options });
  if (!program) throw new Error(diagnostics.map(({ message }) => message).join("\n"));
  return program;
}

export const machineWith = (program) => startOn(new VirtualBrick(DEFAULT_FIRMWARE[program.target]), program.chunks);

export function runRounds(machine, rounds) {
  for (let round = 0; round < rounds; round++) machine.nowMs += runRound(machine);
}

/** The numbers of the helper tasks. */
export const helpersOf = ({ sourceMap }) =>
  sourceMap.flatMap(({ chunk, helps }) => (helps === undefined ? [] : [chunk.number]));
