// One process of the fuzzer. It tries each seed that it is sent, and answers with the outcome.
import { describeFinding, nameOfMode } from "../support/oracle/compare.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { shrink } from "./shrink.js";
import { isFailure, outcomeOf, trial } from "./trial.js";

/** Comparing the debugger's variables doubles a program's cost, so one program in this many has that. */
const VARIABLES_PERIOD = 15;
/** The IR is verified after every pass in one program of this many. */
const VERIFYING_PERIOD = 5;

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
  const { source, files, modes, findings, toTheEnd, toAWrap, forked } = trial(seed, {
    everyMode,
    checksVariables: everyMode || seed % VARIABLES_PERIOD === 0,
    verifiesIr: everyMode || seed % VERIFYING_PERIOD === 1,
  });
  const failures = findings.filter(isFailure);
  const { user, system } = process.cpuUsage();
  process.send({
    builds: modes.length,
    forked,
    toTheEnd,
    toAWrap,
    cpuMs: (user + system) / 1000,
    findings: findings.map(({ mode, kind }) => ({ mode: nameOfMode(mode), kind })),
    file: failures.length > 0 ? fileOf(seed, source, failures) : undefined,
    smallFile: failures.length > 0 && shrinks ? shrunk(seed, source, files, failures[0]) : undefined,
  });
});
