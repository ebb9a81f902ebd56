// Real JavaScript as the oracle: a snippet must do on the virtual brick what it does in Node.
import { expect } from "vitest";
import { folderWith } from "./files.js";
import { ALL_MODES, compare, describeFinding } from "./oracle/compare.js";

export { ALL_MODES };

/**
 * The snippet may use `rcxc/robot`, `log` and `opaque`, and must end. The options are `files` that it imports, and
 * those of `compare`. Gives the trace.
 */
export function expectSameAsJs(source, modes = ALL_MODES, options = {}) {
  const { lines, findings } = compare(source, modes, { folder: folderWith(options.files), ...options });
  if (findings.length > 0) expect.fail(`${findings.map(describeFinding).join("\n")}\n${source}`);
  expect(lines, "the snippet does nothing that can be seen").not.toEqual([]);
  return lines;
}
