import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readImage } from "../../compiler/index.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { IMPORTS } from "../support/programs.js";

const BEEP = `${IMPORTS}\nplaySound(Sound.Beep);`;

test("writes an rcx2 image beside the source, and says what it uses", async () => {
  const cwd = folderWith({ "my robot/beep.ts": BEEP });
  const { status, stdout } = await rcxc(["build", "my robot/beep.ts"], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/beep\.rcx: 2 bytes for rcx2, 1% of the brick's memory, in 1 task, with 0 of 32 variables/);
  const { target, chunks } = readImage(readFileSync(join(cwd, "my robot/beep.rcx")));
  expect([target, ...chunks[0].code]).toEqual(["rcx2", 0x51, 0x01]);
});

test("-o, --target, --listing and --ir", async () => {
  const cwd = folderWith({ "beep.ts": BEEP });
  const { stdout } = await rcxc(["build", "beep.ts", "-o", "old.rcx", "--target", "rcx1", "--listing", "--ir"], {
    cwd,
  });
  expect(stdout).toMatch(/playSound 1\n[\s\S]*playSound\(Sound\.Beep\);\n.*51 01/);
  expect(readImage(readFileSync(join(cwd, "old.rcx"))).target).toBe("rcx1");
});

test("errors go to standard error, all at once, and the last image is kept", async () => {
  const cwd = folderWith({ "bad.ts": `${IMPORTS}\nsendMessage(256);\nsleep("1");`, "bad.rcx": "earlier" });
  const { status, stdout, stderr } = await rcxc(["build", "bad.ts"], { cwd });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^bad\.ts:2:13: error RCX3004[\s\S]*\nbad\.ts:3:7: error TS2345[\s\S]*\n2 errors\.\n$/);
  expect(readFileSync(join(cwd, "bad.rcx"), "utf8")).toBe("earlier");
});

test.each([
  ["beep.ts", /could destroy source code/],
  ["nowhere/beep.rcx", /Cannot write nowhere.beep\.rcx: .*Choose another place/],
])("does not write to %s", async (output, message) => {
  const cwd = folderWith({ "beep.ts": BEEP });
  expect(await rcxc(["build", "beep.ts", "-o", output], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(readFileSync(join(cwd, "beep.ts"), "utf8")).toBe(BEEP);
});
