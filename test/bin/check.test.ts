import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";

const FILES = {
  "shared.ts": "export var count = 1;",
  "a.ts": 'import "./shared.js";\nthrow 1;',
  "b.ts": 'import "./shared.js";',
  "new.ts": 'import { whenMessage, waitFor } from "rcxc/robot";\nwaitFor(whenMessage());',
  "wide.ts": 'import { datalog, lightSensor } from "rcxc/robot";\ndatalog(1).add(lightSensor(1).raw() * 100);',
};

test("every file is checked, a shared module's error shows once, and nothing is written", async () => {
  const cwd = folderWith(FILES);
  const files = ["a.ts", "gone.ts", "b.ts", join(cwd, "shared.ts"), "./a.ts", "wide.ts", "new.ts"];
  const { status, stdout, stderr } = await rcxc(["check", ...files, "--target", "rcx1", "--json"], { cwd });
  const result = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(result.files.map(({ ok }) => ok)).toEqual([false, false, false, false, true, false]);
  expect([...new Set(result.diagnostics.map(({ file, code }) => `${file} ${code}`))]).toEqual([
    "a.ts RCX2001",
    "shared.ts RCX2001",
    "gone.ts RCX1001",
    "new.ts RCX4008",
  ]);
  expect(stderr.match(/shared\.ts:1:8: error/g)).toHaveLength(1);
  expect(result.warnings).toEqual([expect.stringMatching(/^wide\.ts:2: this may reach/)]);
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(FILES).sort());
});

test("a warning is no failure", async () => {
  expect(await rcxc(["check", "wide.ts", "new.ts"], { cwd: folderWith(FILES) })).toEqual({
    status: 0,
    stdout: "No errors and 1 warning in 2 programs.\n",
    stderr: expect.stringMatching(/^warning: wide\.ts:2: /),
  });
});
