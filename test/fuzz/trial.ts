// One random program, tried in some modes.
import { ALL_MODES, compare } from "../support/oracle/compare.js";
import { compareVariables } from "../support/oracle/variables.js";
import { programOf } from "./programs.js";

/**
 * The rules let the compiler refuse these: more than 32 bits, too little precision, a wide value that another task could
 * catch half written, and too many variables or bytes. So they do a computed value that cannot fit whenever its line runs.
 */
const FAIR_REFUSAL = /^(RCX(3001|3006|3008|4001|4004) |RCX3004 this is )/;

/** Forking hardly ever pays in a random program, so one in this many is forked wherever it can be. */
const FORKING_PERIOD = 3;

/** The optimiser gets most of the time: each program is optimised for one target, and every eighth also is not. */
function modesFor(seed, targets, everyMode) {
  const modes = ALL_MODES.filter(({ target }) => targets.includes(target));
  if (everyMode) return modes;
  const target = targets[seed % targets.length];
  return modes.filter((mode) => mode.target === target && (!mode.debug || seed % 16 < 2));
}

/** As `compare`, but a program that fails in Node, or breaks the brick, is a finding too. */
export function outcomeOf(source, modes, { seed, files, checksVariables }) {
  // Running costs little beside compiling, so each program gets three sets of readings. The last finds the motors on.
  const scripts = [[seed * 3], [seed * 3 + 1], [seed * 3 + 2, true]];
  const built = new Map();
  try {
    const outcome = compare(source, modes, { files, scripts, onCompiled: (program, mode) => built.set(mode, program) });
    for (const [mode, compiled] of checksVariables && outcome.findings.length === 0 ? built : []) {
      const { wrong } = compareVariables(source, mode, { files, seed, compiled });
      if (wrong.length > 0) outcome.findings.push({ mode, kind: "wrong variable", detail: wrong.join("\n") });
    }
    const forked = [...built.values()].filter(({ sourceMap }) => sourceMap.some(({ helps }) => helps !== undefined));
    return { ...outcome, forked: forked.length };
  } catch (error) {
    const finding = { mode: modes[0], kind: `exception "${error.message}"`, detail: error.stack };
    return { findings: [finding], toTheEnd: 0, toAWrap: 0, forked: 0 };
  }
}

/** `checksVariables` compares what the debugger shows at each line too, and `verifiesIr` checks it after every pass. */
export function trial(seed, { everyMode = false, checksVariables = false, verifiesIr = false }) {
  const { source, files, targets, hasInexactVariables } = programOf(seed);
  const forks = seed % FORKING_PERIOD === 0 ? "always" : undefined;
  const modes = modesFor(seed, targets, everyMode).map((mode) => ({ ...mode, verifiesIr, forks }));
  const options = { seed, files, checksVariables: checksVariables && !hasInexactVariables };
  return { source, files, modes, ...outcomeOf(source, modes, options) };
}

/** A program that is fairly refused proves nothing, but is no fault. */
export const isFailure = ({ reasons }) => !reasons?.every((reason) => FAIR_REFUSAL.test(reason));
