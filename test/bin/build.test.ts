import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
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
  expect(stdout).toMatch(/beep\.rcx: 3 bytes for rcx2, 1% of the brick's memory, in 1 task, with 0 of 32 variables/);
  const { target, chunks } = readImage(readFileSync(join(cwd, "my robot/beep.rcx")));
  expect([target, ...chunks[0].code]).toEqual(["rcx2", 0xe0, 0x51, 0x01]);
});

test("-o, --target, --listing and --ir", async () => {
  const cwd = folderWith({ "beep.ts": BEEP });
  const { stdout } = await rcxc(["build", "beep.ts", "-o", "old.rcx", "--target", "rcx1", "--listing", "--ir"], {
    cwd,
  });
  expect(stdout).toMatch(/playSound 1\n[\s\S]*playSound\(Sound\.Beep\);\n.*51 01/);
  expect(readImage(readFileSync(join(cwd, "old.rcx"))).target).toBe("rcx1");
});

test("--print-after prints the IR after a pass, and refuses an unknown name", async () => {
  const cwd = folderWith({ "beep.ts": BEEP });
  const { stdout } = await rcxc(["build", "beep.ts", "--print-after", "expand"], { cwd });
  expect(stdout).toMatch(/^; after expand\ntask 0 main\n[\s\S]*playSound 1\n/);
  const { status, stderr } = await rcxc(["build", "beep.ts", "--print-after", "expnad"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/no pass "expnad".* expand, /)]);
});

test("errors go to standard error, all at once, and the last image is kept", async () => {
  const cwd = folderWith({ "bad.ts": `${IMPORTS}\nsendMessage(256);\nsleep("1");`, "bad.rcx": "RCXI earlier" });
  const { status, stdout, stderr } = await rcxc(["build", "bad.ts"], { cwd });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^bad\.ts:2:13: error RCX3004[\s\S]*\nbad\.ts:3:7: error TS2345[\s\S]*\n2 errors\.\n$/);
  expect(readFileSync(join(cwd, "bad.rcx"), "utf8")).toBe("RCXI earlier");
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

test("writes through a link, and leaves no other file", async () => {
  const cwd = folderWith({ "beep.ts": BEEP, "real.rcx": "RCXI earlier" });
  symlinkSync("real.rcx", join(cwd, "beep.rcx"));
  await rcxc(["build", "beep.ts"], { cwd });
  expect(lstatSync(join(cwd, "beep.rcx")).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(cwd, "real.rcx"), "latin1")).toMatch(/^RCXI(?! earlier)/);
  expect(readdirSync(cwd).sort()).toEqual(["beep.rcx", "beep.ts", "real.rcx"]);
});

test("CRLF, a byte-order mark, accents and spaces change neither the image nor the listing", async () => {
  const main = `${IMPORTS}\nimport { größe } from "./mes pièces/à part.js";\nexport const zähler = shared(0);\nzähler.set(größe);\n`;
  const [plain, windows] = await Promise.all(
    [(text) => text, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`].map(async (save) => {
      const part = "// Größe\nexport const größe = 7;\n";
      const cwd = folderWith({ "my robot/été.ts": save(main), "my robot/mes pièces/à part.ts": save(part) });
      const result = await rcxc(["build", "my robot/été.ts", "--listing"], { cwd });
      return { ...result, image: readFileSync(join(cwd, "my robot/été.rcx")) };
    }),
  );
  expect(plain.stdout).toMatch(/; été\.ts:4 {2}zähler\.set\(größe\);\n.* set zähler\[0\], 7\n/);
  expect(windows).toEqual(plain);
});

test.each([
  ["an empty file", "", /it is empty/],
  ["a binary file", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 0xff]), /it is not text/],
  ["absurd nesting", `let a = ${"(".repeat(100_000)}1${")".repeat(100_000)};`, /200/],
])("refuses %s with one error", async (_, content, message) => {
  const { status, stderr } = await rcxc(["build", "bad.ts"], { cwd: folderWith({ "bad.ts": content }) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^bad\.ts:1:1: error RCX.*hint: .*\n1 error\.\n$/s)]);
  expect(stderr).toMatch(message);
});

test("warns once of a result that may be too large to log, but not where it is a duration or is masked", async () => {
  const beat = `${IMPORTS}\nconst beat = Math.trunc((60 * 1000) / 120), out = datalog(9);\nsleep(beat); out.add((300 * 300) & 255); out.add(message() & ~(1 << 15));`;
  const cwd = folderWith({
    "fine.ts": beat,
    "wraps.ts": `${beat}\nout.add(message() * beat); out.add(message() * 300);`,
  });
  expect(await rcxc(["build", "fine.ts"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(await rcxc(["build", "wraps.ts"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(
      /^warning: wraps\.ts:4: this may reach \d+, and the brick takes nothing beyond 32767\. .*\n$/,
    ),
  });
});
