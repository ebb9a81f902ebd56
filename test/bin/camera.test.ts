import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { encodePng } from "../../host/node/pictures.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { FLAT_CORNERS, flatFrame } from "../support/frames.js";

const PALE = { floor: 250, tape: 160 };
const LOT = `version: 1\ncameras:\n  - source: now.png # on the ceiling\n    corners: ${JSON.stringify(FLAT_CORNERS)}\n`;
const PICTURES = {
  "now.png": await encodePng(flatFrame(PALE)),
  "car.png": await encodePng(flatFrame({ ...PALE, boxes: [[100, 250, 12, 20]] })),
};
const project = (lot = LOT) => folderWith({ "lot.yaml": lot, ...PICTURES });
const blockedIn = ({ stdout }) => JSON.parse(stdout).roads.filter(({ state }) => state !== "free");

test("thresholds from the empty lot are saved, and a frame is drawn with its verdicts", async () => {
  const cwd = project();
  expect((await rcxc(["camera"], { cwd })).stdout).toContain("run this again with --empty");
  expect(await rcxc(["camera", "--empty"], { cwd })).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "lot.yaml"), "utf8")).toMatch(/# on the ceiling\n.*\n {4}darkBelow: 205\n/);
  const seen = await rcxc(["camera", "--frame", "car.png", "-o", "seen.png", "--json"], { cwd });
  expect(blockedIn(seen)).toMatchObject([{ road: "0,0:1,0", state: "blocked" }]);
  const data = await sharp(join(cwd, "seen.png")).raw().toBuffer();
  const colourAt = (x, y) => [...data.subarray(4 * (400 * y + x), 4 * (400 * y + x) + 3)];
  expect([colourAt(100, 250), colourAt(204, 250)]).toEqual([
    [240, 20, 20],
    [0, 200, 80],
  ]);
});

test("a reference is kept, and used from then on", async () => {
  const cwd = project();
  await rcxc(["camera", "--empty", "--reference", "empty.png"], { cwd });
  const { stdout } = await rcxc(["camera", "--frame", "car.png"], { cwd });
  expect(stdout.match(/.*blocked .*/g)).toEqual(["  0,0:1,0     blocked  100% changed"]);
});

test.concurrent.for([
  [["--empty", "--frame", "car.png"], LOT, /No tape is seen on 0,0:1,0.*\nThe frame is in camera-check.png/],
  [[], LOT.replace("[350,250],[350,50]", "[290,250],[290,50]"), /corners do not fit a grid/],
  [["-o", "now.png"], LOT, /now.png is an input of this command/],
  [[], "version: 1\ncameras: [{ source: now.png }]\n", /has no corners.*The frame is in camera-check.png/s],
  [[], "version: 1\n", /has no camera. Add one/],
])("camera %j is refused, and changes no input", async ([args, lot, message], { onTestFinished: finishing }) => {
  const cwd = project(lot);
  const { status, stderr } = await rcxc(["camera", ...args], { cwd, finishing });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readFileSync(join(cwd, "lot.yaml"), "utf8")).toBe(lot);
  expect(readFileSync(join(cwd, "now.png"))).toEqual(PICTURES["now.png"]);
});
