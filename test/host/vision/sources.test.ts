import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openCameras } from "../../../host/index.js";
import { inputArguments } from "../../../host/vision/ffmpeg-source.js";
import { encodePng, inColour } from "../../../host/vision/pictures.js";
import { folderWith } from "../../support/files.js";
import { FLAT_CORNERS, flatFrame, jpegOf, judged } from "../../support/frames.js";
import { lacks } from "../../support/tools.js";

const [EMPTY, TAKEN] = [flatFrame(), flatFrame({ boxes: [[100, 250, 12, 255]] })];
const BLOCKED = { blocked: ["0,0:1,0"] };
const worldOf = (source, keys) => ({ cameras: [{ source, corners: FLAT_CORNERS, ...keys }] });
const worldWith = (name, bytes) => worldOf(join(folderWith({ [name]: bytes }), name));

test.each([
  ["grey.png", encodePng(TAKEN)],
  ["colour.PNG", encodePng(inColour(TAKEN))],
  ["photo.jpg", jpegOf(TAKEN)],
  ["snapshot", jpegOf(TAKEN)],
])("%s is a camera", async (name, bytes) => {
  const world = worldWith(name, bytes);
  const { sources } = await openCameras(world);
  expect(judged(world, sources[0].latestFrame())).toEqual(BLOCKED);
});

test("a picture is read again when it changes, and not while it is half written", async () => {
  const world = worldWith("now.png", encodePng(EMPTY));
  const [source] = (await openCameras(world)).sources;
  expect(source.latestFrame()).toBe(source.latestFrame());
  writeFileSync(world.cameras[0].source, encodePng(TAKEN).subarray(0, 100));
  expect(source.latestFrame()).toBeUndefined();
  writeFileSync(world.cameras[0].source, encodePng(TAKEN));
  expect(judged(world, source.latestFrame())).toEqual(BLOCKED);
});

test("what cannot be a camera is refused when it is opened", async () => {
  const vast = encodePng(EMPTY);
  vast.writeUInt32BE(100_000, 16);
  const small = encodePng({ width: 16, height: 16, pixels: new Uint8Array(256) });
  const folder = folderWith({ "a.png": encodePng(EMPTY), "text.png": "hello", "vast.png": vast, "small.png": small });
  for (const [world, message] of [
    [worldOf(join(folder, "none.mp4")), /none.mp4: there is no such file/],
    [worldOf(join(folder, "text.png")), /not a PNG or JPEG/],
    [worldOf(join(folder, "vast.png")), /100000x300, over 25 megapixels/],
    [worldOf(join(folder, "a.png"), { reference: join(folder, "small.png") }), /the reference is 16x16/],
    [worldOf(join(folder, "a.png"), { corners: undefined }), /has no corners/],
    [worldOf("sim"), /is simulated/],
  ])
    await expect(openCameras(world)).rejects.toThrow(message);
});

test.each([
  ["/dev/video2", "linux", "-f v4l2 -video_size 640x480 -i /dev/video2"],
  ["webcam:1", "linux", "-f v4l2 -video_size 640x480 -i /dev/video1"],
  ["webcam:0", "darwin", "-f avfoundation -framerate 30 -video_size 640x480 -i 0:none"],
  ["Webcam: USB Camera", "win32", "-f dshow -video_size 640x480 -i video=USB Camera"],
])("the webcam %s on %s", (source, platform, expected) => {
  expect(inputArguments(source, [640, 480], platform).join(" ")).toBe(expected);
});

test.skipIf(lacks("ffmpeg"))("a video of any name plays to its end, and one that is none is refused", async () => {
  const folder = folderWith({ "1.png": encodePng(EMPTY), "2.png": encodePng(TAKEN), "bad.mp4": "no video" });
  execFileSync("ffmpeg", ["-v", "error", "-framerate", "2", "-i", "%d.png", "-q:v", "3", "made.avi"], { cwd: folder });
  const world = worldOf(join(folder, "-y concat:$(a) 'b'.avi"));
  renameSync(join(folder, "made.avi"), world.cameras[0].source);
  const { sources, close } = await openCameras(world);
  const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });
  await eventually(() => expect(judged(world, sources[0].latestFrame())).toEqual(BLOCKED));
  await eventually(() => expect(() => sources[0].latestFrame()).toThrow(/has no more frames/));
  await close();
  await expect(openCameras(worldOf(join(folder, "bad.mp4")))).rejects.toThrow(/Cannot read .*bad.mp4: ffmpeg says/);
});
