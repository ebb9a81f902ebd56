// Run once by vitest, around all the tests.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "rcxc-"));
  process.env.RCXC_TEST_SCRATCH = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
