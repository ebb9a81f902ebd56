// Real JavaScript as the oracle: a snippet must do on the virtual brick what it does in Node.
import { expect } from "vitest";
import { TARGETS } from "../../compiler/bytecode/machine.js";
import { ALL_MODES, compare, describeFinding } from "./oracle/compare.js";

export { ALL_MODES };

/** Both targets, optimised. The targets' debug builds differ little, so the snippet's length picks one. */
const usualModes = (source) => ALL_MODES.filter(({ target, debug }) => !debug || target === TARGETS[source.length % 2]);

/**
 * The snippet may use `rcxc/robot`, `log`, `logNear` and `opaque`, and must end. The options are those of `compare`,
 * and `wraps`, for a snippet that is meant to part from JavaScript at a reported wrap. Gives the trace.
 */
export function expectSameAsJs(source, modes = usualModes(source), { wraps = false, ...options } = {}) {
  const { lines, findings, toAWrap } = compare(source, modes, options);
  if (findings.length > 0) expect.fail(`${findings.map(describeFinding).join("\n")}\n${source}`);
  expect(toAWrap > 0, `whether a value with no bound in sight wraps in\n${source}`).toBe(wraps);
  expect(lines, "the snippet does nothing that can be seen").not.toEqual([]);
  return lines;
}
