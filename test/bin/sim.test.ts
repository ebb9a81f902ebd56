import { expect, test } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { build, IMPORTS } from "../support/programs.js";

const SOURCE = `export const level = shared(0);
  const log = datalog(2);
  motor("A").reverse(3);
  waitUntil(() => touchSensor(2).pressed());
  level.set(lightSensor(1).raw());
  log.add(level.get());
  playSound(Sound.Up);`;
const cwd = folderWith({
  "touch.ts": IMPORTS + SOURCE,
  "touch.rcx": writeImage(build(SOURCE)),
  "eye.rcx": writeImage(build("export const level = shared(lightSensor(1).raw());")),
  "empty.rcx": writeImage({ target: "rcx2", chunks: [], symbols: [] }),
  "bad.ts": 'import { shared } from "rcxc/robot"; export const half = shared(0.5);',
  "text.rcx": "not an image",
});
const BENCH = ["--raw", "700,1023,1023", "--at", "300:2=50", "--seconds", "1"];

test.each(["touch.ts", "touch.rcx"])("--json gives what %s did", async (file) => {
  const { status, stdout } = await rcxc(["sim", file, ...BENCH, "--json"], { cwd });
  const result = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(result).toMatchObject({
    shared: { level: 700 },
    datalog: [700],
    outputs: ["reverse 3", "brake", "brake"],
    warnings: [expect.stringContaining("motor A still running")],
  });
  expect(result.variables).toHaveLength(32);
  expect(result.events.find(({ kind }) => kind === "sound").atMs).toSatisfy((ms) => ms > 300 && ms < 340);
});

test("prints a timeline, and warns on standard error", async () => {
  const { stdout, stderr } = await rcxc(["sim", "touch.rcx", ...BENCH], { cwd });
  expect(stdout).toMatch(/motor A reverse 3\n +300 ms {2}input 2 becomes 50\n[\s\S]*sound Up\n.*the program ends\n/);
  expect(stderr).toMatch(/^warning: .*motor A/);
});

test("warns of an image with no main task", async () => {
  expect((await rcxc(["sim", "empty.rcx"], { cwd })).stderr).toMatch(/no main task/);
});

test("a world flag puts the brick on a robot", async () => {
  const { stdout } = await rcxc(["sim", "eye.rcx", "--grid", "2x2", "--json"], { cwd });
  expect(Math.abs(JSON.parse(stdout).shared.level - 720)).toBeLessThanOrEqual(4);
});

test.each([
  ["bad.ts", /RCX3002/],
  ["text.rcx", /^text\.rcx: /],
  ["missing.rcx", /Cannot read missing\.rcx/],
  ["touch.rcx --target rcx1", /built for rcx2/],
  ["touch.rcx --raw 1,2", /not three raw levels/],
  ["touch.rcx --at 5:4=0", /no input 4/],
  ["touch.rcx --at 5:1=1024", /cannot read 1024/],
  ["touch.rcx --at 5:1=0 --grid 2x2", /Leave out --raw and --at MS:INPUT=RAW/],
  ["touch.rcx --seconds 1e9", /up to 3600/],
])("sim %s fails with a message, and with JSON too", async (line, message) => {
  const { status, stdout, stderr } = await rcxc(["sim", ...line.split(" "), "--json"], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
  expect(JSON.parse(stdout).error).toMatch(message);
});
