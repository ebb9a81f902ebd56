// Judges a snippet. Nothing here needs vitest, so the fuzzer uses it too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TARGETS } from "../../../compiler/bytecode/machine.js";
import { compile, formatDiagnostic } from "../../../compiler/index.js";
import { MAIN, runInNode } from "./in-node.js";
import { runOnBrick } from "./on-brick.js";
import { wholeProgram } from "./prelude.js";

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

function judge(file, mode, inNode, seed, onCompiled) {
  const { program, diagnostics } = compile(file, mode);
  if (!program) {
    const codes = [...new Set(diagnostics.map(({ code }) => code))];
    const kind = codes.every((code) => NO_ROOM.includes(code)) ? "no room" : `refused with ${codes.join(", ")}`;
    return { kind, detail: diagnostics.map(formatDiagnostic).join("\n") };
  }
  onCompiled?.(program);
  const onBrick = runOnBrick(program, seed, inNode.firstValues);
  const detail = differenceOf(inNode.lines, onBrick.lines);
  return detail && { kind: "mismatch", detail };
}

/**
 * Gives Node's trace, and a finding for each mode in which the brick did not do the same. `folder` must already hold
 * the other `files`. `seed` chooses the readings and the dirt on the brick, and `onCompiled` gets each program before it runs.
 */
export function compare(source, modes, { folder, files = {}, seed = 0, onCompiled }) {
  const text = wholeProgram(source);
  const inNode = runInNode({ ...files, [MAIN]: text }, seed);
  const file = join(folder, MAIN);
  writeFileSync(file, text);
  const findings = modes.flatMap((mode) => {
    const finding = judge(file, mode, inNode, seed, onCompiled);
    return finding ? [{ mode, ...finding }] : [];
  });
  return { lines: inNode.lines, findings };
}

export const describeFinding = ({ mode, kind, detail }) => `${nameOfMode(mode)}: ${kind}: ${detail}`;
