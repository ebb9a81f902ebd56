import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openCameras } from "../../../host/index.js";
import { inputArguments } from "../../../host/node/cameras/ffmpeg-source.js";
import { encodePng } from "../../../host/node/pictures.js";
import { inColour } from "../../../host/vision/frame.js";
import { folderWith } from "../../support/files.js";
import { FLAT_CORNERS, flatFrame, jpegOf, judged } from "../../support/frames.js";
import { lacks } from "../../support/tools.js";

const [EMPTY, TAKEN] = [flatFrame(), flatFrame({ boxes: [[100, 250, 12, 255]] })];
const BLOCKED = { blocked: ["0,0:1,0"] };
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });
const worldOf = (source, keys) => ({ cameras: [{ source, corners: FLAT_CORNERS, ...keys }] });
const worldWith = (name, bytes) => worldOf(join(folderWith({ [name]: bytes }), name));

test.each([
  ["grey.png", await encodePng(TAKEN)],
  ["colour.PNG", await encodePng(inColour(TAKEN))],
  ["photo.jpg", await jpegOf(TAKEN)],
  ["snapshot", await jpegOf(TAKEN)],
])("%s is a camera", async (name, bytes) => {
  const world = worldWith(name, bytes);
  const { sources } = await openCameras(world);
  expect(judged(world, sources[0].latestFrame())).toEqual(BLOCKED);
});

test("a picture is read again when it changes, and not while it is half written", async () => {
  const world = worldWith("now.png", await encodePng(EMPTY));
  const [source] = (await openCameras(world)).sources;
  expect(source.latestFrame()).toBe(source.latestFrame());
  writeFileSync(world.cameras[0].source, (await encodePng(TAKEN)).subarray(0, 100));
  await eventually(() => expect(source.latestFrame()).toBeUndefined());
  writeFileSync(world.cameras[0].source, await encodePng(TAKEN));
  // The call that notices the change does not wait for the decoder.
  expect(source.latestFrame()).toBeUndefined();
  await eventually(() => expect(judged(world, source.latestFrame())).toEqual(BLOCKED));
});

test("a picture that stays cut short fails its camera with the cause, until it is mended", async () => {
  const world = worldWith("now.jpg", await jpegOf(EMPTY));
  const [source] = (await openCameras(world)).sources;
  writeFileSync(world.cameras[0].source, (await jpegOf(TAKEN)).subarray(0, 2000));
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  await eventually(() => {
    vi.setSystemTime(Date.now() + 3000);
    expect(() => source.latestFrame()).toThrow(/now.jpg: it is damaged or cut short/);
  });
  writeFileSync(world.cameras[0].source, await jpegOf(TAKEN));
  await eventually(() => expect(judged(world, source.latestFrame())).toEqual(BLOCKED));
});

test("what cannot be a camera is refused when it is opened", async () => {
  const vast = await encodePng({ width: 9000, height: 16, pixels: new Uint8Array(9000 * 16) });
  const small = await encodePng({ width: 16, height: 16, pixels: new Uint8Array(256) });
  const folder = folderWith({
    "a.png": await encodePng(EMPTY),
    "text.png": "hello",
    "vast.png": vast,
    "small.png": small,
  });
  for (const [world, message] of [
    [worldOf(join(folder, "none.mp4")), /none.mp4: there is no such file/],
    [worldOf(join(folder, "text.png")), /not a PNG or JPEG/],
    [worldOf(join(folder, "vast.png")), /9000x16, over 25 megapixels/],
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
  const folder = folderWith({
    "1.png": await encodePng(EMPTY),
    "2.png": await encodePng(TAKEN),
    "bad.mp4": "no video",
  });
  execFileSync("ffmpeg", ["-v", "error", "-framerate", "2", "-i", "%d.png", "-q:v", "3", "made.avi"], { cwd: folder });
  const world = worldOf(join(folder, "-y concat:$(a) 'b'.avi"));
  renameSync(join(folder, "made.avi"), world.cameras[0].source);
  const { sources, close } = await openCameras(world);
  await eventually(() => expect(judged(world, sources[0].latestFrame())).toEqual(BLOCKED));
  await eventually(() => expect(() => sources[0].latestFrame()).toThrow(/has no more frames/));
  await close();
  await expect(openCameras(worldOf(join(folder, "bad.mp4")))).rejects.toThrow(/Cannot read .*bad.mp4: ffmpeg says/);
});
