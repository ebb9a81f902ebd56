import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodePicture } from "../../host/node/pictures.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";

const LANE = 'version: 1\nmap: ["....."]\nplaces: { exit: "4,0" }\n';
const LOTS = {
  "lane.yaml": LANE,
  "shut.yaml": LANE.replace(".....", "..@.."),
  "at.yaml": `${LANE}robots: [{ at: [500, 0] }]`,
  "walled.yaml": `${LANE}walls: [{ points: [[750, -200], [750, 200]] }]`,
};
const inFolder = (line, cwd = folderWith(LOTS)) => rcxc(line.split(" "), { cwd });

test("mazes walks a lot file of one's own, up to the cap", async () => {
  const { stdout } = await inFolder("mazes lane.yaml spiral --kind straight --walkers 3 --cap 100 --json");
  expect(JSON.parse(stdout).mazes).toEqual([
    { maze: "lane.yaml", shortest: 4, kinds: [{ kind: "straight", left: 0, meanSteps: 4, mostSteps: 4 }] },
    { maze: "spiral", shortest: 448, kinds: [{ kind: "straight", left: 3, meanSteps: null, mostSteps: null }] },
  ]);
});

test("field compares the planners on a lot file, and draws a run", async () => {
  const folder = folderWith({ "lane.yaml": LANE });
  const { stdout } = await inFolder("field lane.yaml --movers 0 --runs 2 -o run.png", folder);
  expect(stdout.match(/^\S+ +2 +2 +0 +0 +0 +4\.0 +4\.0$/gm)).toHaveLength(4);
  expect(await decodePicture(readFileSync(join(folder, "run.png")))).toMatchObject({ width: 120, height: 24 });
});

test.each([
  ["mazes shut.yaml", /no way from 0,0 to its exit, 4,0/],
  ["mazes at.yaml", /needs the robot on a crossing/],
  ["plan at.yaml", /needs the robot on a crossing/],
  ["field walled.yaml", /has walls, which only "rcxc sim" heeds/],
  ["plan shut.yaml --planner field", /It is stuck, and gets no nearer than 1,0.*even with no cars/s],
])("%s fails with its cause", async (line, cause) => {
  const { status, stdout, stderr } = await inFolder(line);
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(cause)]);
});
