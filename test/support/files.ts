import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "rcxc-test-"));
const removeAll = () => rmSync(root, { recursive: true, force: true });
// The benchmarks run outside vitest, which ends its workers without an exit event.
if (process.env.VITEST) (await import("vitest")).afterAll(removeAll);
else process.on("exit", removeAll);

/** A new folder that holds these files, and is removed after the test file. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
