import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { disk } from "../../host/node/disk.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { IMPORTS, SMALL_AGV_FILE } from "../support/programs.js";

const QUICK_TO_BUILD = `--program ${disk.shortPath(SMALL_AGV_FILE)}`;
const navigate = (line, options) => rcxc(["navigate", ...line.split(" ")], options);

test("with no --port it simulates, whatever RCX_PORT says, and shows the whole trip", async () => {
  const env = { RCX_PORT: "no-such-port" };
  const { status, stdout, stderr } = await navigate("--grid 2x2 --to 1,0 --car 0,0:1,0", { env });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^This is a simulation/);
  expect(stdout).toMatch(/agv\.ts: \d+ bytes/);
  expect(stderr).toMatch(/Downloading .* 100%/);
  expect(stdout).toMatch(/robot +bumped into something between 0,0 and 1,0\n.*plans 0,0 > 0,1 > 1,1 > 1,0\n/);
  expect(stdout).toContain(" 1  +>>>+\n    ^   v\n 0  S-X-G\n");
  expect(stdout).toMatch(/Arrived at 1,0 after \d+\.\d s of driving, with 1 bump\.\n$/);
});

test("--json prints one object, the same for the same seed", async () => {
  const line = `--from 0,0,N --to 0,2 --target rcx1 --seed 7 --json ${QUICK_TO_BUILD}`;
  const [first, second] = await Promise.all([navigate(line), navigate(line)]);
  expect(JSON.parse(first.stdout)).toEqual({
    simulated: true,
    arrived: true,
    end: "0,2,N",
    route: [0, 1, 2].map((row) => [0, row]),
    seconds: expect.closeTo(8.7, 0),
    bumps: 0,
    robots: [{ route: [0, 1, 2].map((row) => [0, row]), bumps: 0, end: "0,2,N" }],
  });
  expect(second.stdout).toBe(first.stdout);
});

test("says when no way is left", async () => {
  const { status, stdout } = await navigate(`--grid 2x1 --car 0,0:1,0 --json ${QUICK_TO_BUILD}`);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    arrived: false,
    bumps: 6,
    reason: expect.stringMatching(/^No way is left/),
  });
});

test("--program guides an edited copy, anywhere on the disk", async () => {
  const files = { "agv.ts": readFileSync(SMALL_AGV_FILE, "utf8") };
  const late = `${IMPORTS}export const mood = shared(1);\nsleep(10000);`;
  const cwd = folderWith({
    ...files,
    "mine.ts": `export { mood } from "./late.js";\n${files["agv.ts"]}`,
    "late.ts": late,
  });
  const [plain, mine] = await Promise.all(
    ["agv.ts", "mine.ts"].map(async (file) =>
      JSON.parse((await navigate(`--grid 2x1 --program ${file} --json`, { cwd })).stdout),
    ),
  );
  expect(mine).toMatchObject({ arrived: true, seconds: expect.closeTo(plain.seconds + 10, 0) });
});

test.each([
  ["--to 4,0", /4,0 is outside the 4x3 lot/],
  ["--grid 9999x999", /at most 2 million crossings/],
  ["--from 0,0", /is not a start/],
  ["--car 0,0:1,1", /is not a road/],
  ["--slot 6", /from 1 to 5/],
  ["--program beep.ts", /no shared variable named report or order/],
  ["placed.yaml", /needs the robot on a crossing/],
  ["--port no-such-port", /there is no such port/],
])("navigate %s fails with a reason", async (line, reason) => {
  const { status, stdout } = await navigate(`${line} --json`, {
    cwd: folderWith({
      "beep.ts": `${IMPORTS}sleep(10);`,
      "placed.yaml": "version: 1\nrobots: [{ at: [500, 0, 0] }]",
    }),
  });
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    simulated: !line.includes("--port"),
    arrived: false,
    reason: expect.stringMatching(reason),
  });
});

test("a road that outlasts the 0.1 AGV's patience is named as the cause", async () => {
  const cwd = folderWith({ "lot.yaml": "version: 1\ngrid: { spacing: 1200 }" });
  expect((await rcxc(["navigate", "lot.yaml", "--program", SMALL_AGV_FILE], { cwd })).stderr).toContain(
    "for roads of 1200 mm raise PATIENCE_MS",
  );
});
