import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

// vitest ends its workers without an exit event, so it removes the folder in scratch.ts. The benchmarks run outside it.
const root = mkdtempSync(join(process.env.RCXC_TEST_SCRATCH ?? tmpdir(), "rcxc-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds these files, and is removed after the tests. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
