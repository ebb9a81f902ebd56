// A decision of the neural wanderer on the virtual brick, with its arithmetic forked over spare tasks and without.
import { isDeepStrictEqual } from "node:util";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { packageFile } from "../../host/node/disk.js";
import { DECISION_GOAL_MS, timeDecisions } from "../support/decision-time.js";
import { helpersOf } from "../support/forking.js";
import { buildFile, TARGETS } from "../support/programs.js";
import { note, report } from "./report.js";

const DECISIONS = 2000;

function measure(target, forks) {
  const program = buildFile(packageFile("robot", "avoid-neural.ts"), { target, forks });
  return { bytes: sizeOfProgram(program), helpers: helpersOf(program).length, ...timeDecisions(program, DECISIONS) };
}

for (const target of TARGETS) {
  const plain = measure(target, "never");
  const forked = measure(target);
  const goal = DECISION_GOAL_MS[target];
  report(
    forked.meanMs <= goal,
    `${target}: a decision takes ${forked.meanMs.toFixed(1)} ms (goal: at most ${goal.toFixed(1)}), ` +
      `in ${forked.bytes} bytes with ${forked.helpers} helpers`,
  );
  note(
    `in one task: ${plain.meanMs.toFixed(1)} ms in ${plain.bytes} bytes, ` +
      `so forking gives ${(forked.meanMs / plain.meanMs).toFixed(3)} of the time`,
  );
  report(isDeepStrictEqual(forked.decisions, plain.decisions), `${target}: both make the same ${DECISIONS} decisions`);
}
