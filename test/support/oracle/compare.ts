// Judges a snippet. Nothing here needs vitest, so the fuzzer uses it too.
import { writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { TARGETS } from "../../../compiler/bytecode/machine.js";
import { compile, formatDiagnostic } from "../../../compiler/index.js";
import { describeFailedCheck } from "../../../host/sim/runtime-checks.js";
import { MAIN, runInNode } from "./in-node.js";
import { runOnBrick } from "./on-brick.js";
import { wholeProgram } from "./prelude.js";
import { Trace } from "./trace.js";

export const ALL_MODES = TARGETS.flatMap((target) => [false, true].map((debug) => ({ target, debug })));
/** Too many variables, and too many bytes. */
const NO_ROOM = ["RCX4001", "RCX4004"];
const CONTEXT_LINES = 4;

export const nameOfMode = ({ target = "rcx2", debug = false }) => (debug ? `${target} --debug` : target);

function differenceOf(expected, actual) {
  const longer = expected.length > actual.length ? expected : actual;
  const at = longer.findIndex((_, index) => expected[index] !== actual[index]);
  if (at < 0) return undefined;
  const shown = (lines) => lines.slice(at, at + CONTEXT_LINES).join("; ") || "nothing more";
  return [
    `the traces differ at entry ${at + 1}`,
    `  after: ${expected.slice(Math.max(0, at - CONTEXT_LINES), at).join("; ") || "the start"}`,
    `  Node:  ${shown(expected)}`,
    `  brick: ${shown(actual)}`,
  ].join("\n");
}

/** A warning may be missing, its operation having been optimised away, but must name a line where Node saw the same. */
function wasSeen({ kind, places }, incidents, folder) {
  return places.some((place) => incidents.has(`${kind} at ${relative(folder, place).replaceAll(sep, "/")}`));
}

function judge(file, mode, runs, onCompiled) {
  const { program, diagnostics } = compile(file, mode);
  if (!program) {
    const codes = [...new Set(diagnostics.map(({ code }) => code))];
    const kind = codes.every((code) => NO_ROOM.includes(code)) ? "no room" : `refused with ${codes.join(", ")}`;
    return { kind, detail: diagnostics.map(formatDiagnostic).join("\n") };
  }
  onCompiled?.(program);
  for (const { newTrace, inNode } of runs) {
    const onBrick = runOnBrick(program, newTrace(), inNode.firstValues);
    const detail = differenceOf(inNode.lines, onBrick.lines);
    if (detail) return { kind: "mismatch", detail };
    const unfounded = onBrick.mishaps.find((mishap) => !wasSeen(mishap, inNode.incidents, dirname(file)));
    if (unfounded) return { kind: "false warning", detail: describeFailedCheck(unfounded) };
  }
  return undefined;
}

/**
 * Gives Node's trace, and a finding for each mode in which the brick did not do the same. `folder` must already hold
 * the other `files`. Each of `scripts` is one run, as the arguments of its `Trace`, which choose the readings and the
 * dirt on the brick. `onCompiled` gets each program before it runs.
 */
export function compare(source, modes, { folder, files = {}, scripts = [[0]], onCompiled }) {
  const text = wholeProgram(source);
  const runs = scripts.map((script) => {
    const newTrace = () => new Trace(...script);
    return { newTrace, inNode: runInNode({ ...files, [MAIN]: text }, newTrace()) };
  });
  const file = join(folder, MAIN);
  writeFileSync(file, text);
  const findings = modes.flatMap((mode) => {
    const finding = judge(file, mode, runs, onCompiled);
    return finding ? [{ mode, ...finding }] : [];
  });
  return { lines: runs[0].inNode.lines, findings };
}

export const describeFinding = ({ mode, kind, detail }) => `${nameOfMode(mode)}: ${kind}: ${detail}`;
