// Judges a snippet. Nothing here needs vitest, so the fuzzer uses it too.
import { TARGETS } from "../../../compiler/bytecode/machine.js";
import { formatDiagnostic } from "../../../compiler/index.js";
import { describeFailedCheck } from "../../../host/sim/runtime-checks.js";
import { compileFiles } from "./build.js";
import { MAIN, runInNode } from "./in-node.js";
import { runOnBrick } from "./on-brick.js";
import { wholeProgram } from "./prelude.js";
import { agree, Trace } from "./trace.js";

export const ALL_MODES = TARGETS.flatMap((target) => [false, true].map((debug) => ({ target, debug })));
const CONTEXT_LINES = 4;

export const nameOfMode = ({ target = "rcx2", debug = false }) => (debug ? `${target} --debug` : target);

/** Describes the first difference among the first `count` entries, if there is one. */
export function differenceOf(expected, actual, count = Math.max(expected.length, actual.length)) {
  let at = 0;
  while (at < count && agree(expected[at], actual[at])) at++;
  if (at === count) return undefined;
  const shown = (lines) => lines.slice(at, at + CONTEXT_LINES).join("; ") || "nothing more";
  return [
    `the traces differ at entry ${at + 1}`,
    `  after: ${expected.slice(Math.max(0, at - CONTEXT_LINES), at).join("; ") || "the start"}`,
    `  Node:  ${shown(expected)}`,
    `  brick: ${shown(actual)}`,
  ].join("\n");
}

export function refusalOf(diagnostics) {
  const codes = [...new Set(diagnostics.map(({ code }) => code))].sort();
  const reasons = diagnostics.map(({ code, message }) => `${code} ${message}`);
  return {
    kind: `refused with ${codes.join(", ")}`,
    codes,
    reasons,
    detail: diagnostics.map(formatDiagnostic).join("\n"),
  };
}

/**
 * Only the compiler knows which values have no bound in sight, so the simulator's word is taken for a wrap: from the
 * first that it reports, the brick may go its own way. That report, and each before it, must name a line where Node
 * saw the same. Gives a finding, or else whether the whole run was alike.
 */
function judge(program, { newTrace, inNode, incidents }, maxRounds) {
  const { lines, mishaps, beforeWrap } = runOnBrick(program, newTrace(), inNode.firstValues, { maxRounds });
  const detail = differenceOf(inNode.lines, lines, beforeWrap?.lineCount);
  if (detail) return { finding: { kind: "mismatch", detail } };
  const wasSeen = ({ kind, places }) => places.some((place) => incidents().has(`${kind} at ${place}`));
  const unfounded = mishaps.slice(0, beforeWrap?.mishapCount).find((mishap) => !wasSeen(mishap));
  if (unfounded) return { finding: { kind: "false warning", detail: describeFailedCheck(unfounded) } };
  return { isWhole: !beforeWrap || !differenceOf(inNode.lines, lines) };
}

function runOf(files, script) {
  const newTrace = () => new Trace(...script);
  let watched = null;
  // Few runs have a report to check, and only those pay for watching every value.
  const incidents = () => {
    watched ??= runInNode(files, newTrace(), true);
    return watched.incidents;
  };
  return { newTrace, inNode: runInNode(files, newTrace()), incidents };
}

/**
 * Gives Node's trace, a finding for each mode in which the brick did not do the same, and how many runs were compared
 * `toTheEnd` or only `toAWrap`. Each of `scripts` is one run, as the arguments of its `Trace`, which choose the
 * readings and the dirt on the brick. `onCompiled` gets each program, and its mode, before it runs. After
 * `maxRounds` of the scheduler, a run counts as endless.
 */
export function compare(source, modes, { files: others = {}, scripts = [[0]], onCompiled, maxRounds } = {}) {
  const files = { ...others, [MAIN]: wholeProgram(source) };
  const runs = scripts.map((script) => runOf(files, script));
  const result = { lines: runs[0].inNode.lines, findings: [], toTheEnd: 0, toAWrap: 0 };
  for (const mode of modes) {
    const { program, diagnostics } = compileFiles(files, mode);
    if (!program) {
      result.findings.push({ mode, ...refusalOf(diagnostics) });
      continue;
    }
    onCompiled?.(program, mode);
    for (const run of runs) {
      const { finding, isWhole } = judge(program, run, maxRounds);
      if (finding) {
        result.findings.push({ mode, ...finding });
        break;
      }
      result[isWhole ? "toTheEnd" : "toAWrap"]++;
    }
  }
  return result;
}

export const describeFinding = ({ mode, kind, detail }) => `${nameOfMode(mode)}: ${kind}: ${detail}`;
