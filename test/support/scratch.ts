// Run once by vitest, around all the tests.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "rcxc-"));
  process.env.RCXC_TEST_SCRATCH = folder;
  // No command that a test runs may touch the cache of whoever runs the tests.
  process.env.XDG_CACHE_HOME = join(folder, "cache");
  return () => rmSync(folder, { recursive: true, force: true });
}
