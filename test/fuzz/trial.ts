// One random program, tried in some modes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ALL_MODES, compare } from "../support/oracle/compare.js";
import { compareVariables } from "../support/oracle/variables.js";
import { randomProgram } from "../support/random-program.js";

/** The optimiser gets most of the time: each program is optimised for one target, and every fourth also is not. */
export function modesFor(seed, targets, everyMode = false) {
  const modes = ALL_MODES.filter(({ target }) => targets.includes(target));
  if (everyMode) return modes;
  const target = targets[seed % targets.length];
  return modes.filter((mode) => mode.target === target && (!mode.debug || seed % 8 < 2));
}

function wrongVariables(source, modes, options) {
  return modes.flatMap((mode) => {
    const { wrong = [] } = compareVariables(source, mode, options) ?? {};
    return wrong.length > 0 ? [{ mode, kind: "wrong variable", detail: wrong.join("\n") }] : [];
  });
}

/** As `compare`, but a program that fails in Node, or breaks the brick, is a finding too. */
export function findingsOf(source, modes, { folder, seed, files, checksVariables = true }) {
  // Running costs little beside compiling, so each program gets three sets of readings. The last finds the motors on.
  const scripts = [[seed * 3], [seed * 3 + 1], [seed * 3 + 2, true]];
  try {
    const { findings } = compare(source, modes, { folder, files, scripts });
    return checksVariables && findings.length === 0 ? wrongVariables(source, modes, { folder, files, seed }) : findings;
  } catch (error) {
    return [{ mode: modes[0], kind: `exception "${error.message}"`, detail: error.stack }];
  }
}

export function trial(seed, folder, everyMode, checksVariables, verifiesIr = true) {
  const { source, files, targets } = randomProgram(seed);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const modes = modesFor(seed, targets, everyMode).map((mode) => ({ ...mode, verifiesIr }));
  return { source, files, modes, findings: findingsOf(source, modes, { folder, seed, files, checksVariables }) };
}

/** A program that is too big for the brick proves nothing, but is no fault. */
export const isFailure = ({ kind }) => kind !== "no room";
