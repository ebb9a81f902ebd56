// One process of the fuzzer. It tries each seed that it is sent, and answers with the outcome.
import { describeFinding, nameOfMode } from "../support/oracle/compare.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { shrink } from "./shrink.js";
import { findingsOf, isFailure, trial } from "./trial.js";

const [folder] = process.argv.slice(2);
const commented = (text) => text.replace(/^/gm, "// ");

/** A file that `rcxc build` takes as it is. Its notes come last, so that the line numbers in them hold. */
const fileOf = (seed, source, findings) =>
  `${wholeProgram(source)}\n${commented(`Seed ${seed}\n${findings.map(describeFinding).join("\n")}`)}\n`;

function shrunk(seed, source, files, { mode, kind }) {
  const findingsIn = (text) => findingsOf(text, [mode], { folder, seed, files });
  const small = shrink(source, (text) => findingsIn(text)[0]?.kind === kind);
  return fileOf(seed, small, findingsIn(small));
}

process.on("message", ({ seed, everyMode, shrinks }) => {
  const { source, files, modes, findings } = trial(seed, folder, everyMode);
  const failures = findings.filter(isFailure);
  process.send({
    modes: modes.map(nameOfMode),
    findings: findings.map(({ mode, kind }) => ({ mode: nameOfMode(mode), kind })),
    file: failures.length > 0 ? fileOf(seed, source, failures) : undefined,
    smallFile: failures.length > 0 && shrinks ? shrunk(seed, source, files, failures[0]) : undefined,
  });
});
