// One process of the fuzzer. It tries each seed that it is sent, and answers with the outcome.
import { describeFinding, nameOfMode } from "../support/oracle/compare.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { shrink } from "./shrink.js";
import { isFailure, outcomeOf, trial } from "./trial.js";

/** The IR is verified, and the debugger's variables are compared, in one program of this many each. */
const CHECK_PERIOD = 5;

const commented = (text) => text.replace(/^/gm, "// ");

/** A file that `rcxc build` takes as it is. Its notes come last, so that the line numbers in them hold. */
const fileOf = (seed, source, findings) =>
  `${wholeProgram(source)}\n${commented(`Seed ${seed}\n${findings.map(describeFinding).join("\n")}`)}\n`;

function shrunk(seed, source, files, { mode, kind }) {
  const checksVariables = kind === "wrong variable";
  const findingsIn = (text) => outcomeOf(text, [mode], { seed, files, checksVariables }).findings;
  const small = shrink(source, (text) => findingsIn(text)[0]?.kind === kind);
  return fileOf(seed, small, findingsIn(small));
}

process.on("message", ({ seed, everyMode, shrinks }) => {
  const { source, files, modes, findings, toTheEnd, toAWrap } = trial(seed, {
    everyMode,
    checksVariables: everyMode || seed % CHECK_PERIOD === 0,
    verifiesIr: everyMode || seed % CHECK_PERIOD === 1,
  });
  const failures = findings.filter(isFailure);
  const { user, system } = process.cpuUsage();
  process.send({
    builds: modes.length,
    toTheEnd,
    toAWrap,
    cpuMs: (user + system) / 1000,
    findings: findings.map(({ mode, kind }) => ({ mode: nameOfMode(mode), kind })),
    file: failures.length > 0 ? fileOf(seed, source, failures) : undefined,
    smallFile: failures.length > 0 && shrinks ? shrunk(seed, source, files, failures[0]) : undefined,
  });
});
