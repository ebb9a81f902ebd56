// Opening a webcam on each system. A stand-in plays ffmpeg, and prints as its sources do.
import { EventEmitter } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { causeIn } from "../../../host/node/cameras/ffmpeg-errors.js";
import { openStream } from "../../../host/node/cameras/ffmpeg-source.js";
import { exampleWebcam } from "../../../host/node/cameras/webcam.js";

const machine = vi.hoisted(() => ({}));
vi.mock("node:child_process", () => ({ spawn: (_, args) => machine.spawn(args) }));
vi.mock("node:fs", async (original) => ({ ...(await original()), readdirSync: () => machine.devices }));
afterEach(() => void vi.restoreAllMocks());

const FRAME = Buffer.concat([Buffer.from("P5\n16 16\n255\n"), Buffer.alloc(256)]);
const fromMac = (...lines) => lines.map((line) => `[avfoundation @ 0x7f85] ${line}\n`).join("");
const frames = (count) => Array(count).fill(FRAME);

/** `play` gives what a run prints: frames, and text for standard error. A run that prints any text then fails. */
function install(platform, play, devices = []) {
  vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  machine.devices = devices;
  machine.spawn = (args) => {
    const child = Object.assign(new EventEmitter(), { stdout: new EventEmitter(), stderr: new EventEmitter() });
    child.once("exit", (status) => child.emit("close", status));
    child.kill = () => queueMicrotask(() => child.emit("exit", null));
    const printed = play((flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined));
    queueMicrotask(() => {
      for (const part of printed) (part === FRAME ? child.stdout : child.stderr).emit("data", Buffer.from(part));
      if (printed.some((part) => part !== FRAME)) child.emit("exit", 1);
    });
    return child;
  };
}

/** Gives the rates that the webcam is asked for. */
function installMacWebcam(modes) {
  const asked = [];
  install("darwin", (flag) => {
    const rate = Number(flag("-framerate"));
    asked.push(rate);
    const fitting = modes.filter(([size]) => size === (flag("-video_size") ?? size));
    if (fitting.some(([, highest]) => Math.abs(highest - rate) < 0.01)) return frames(6);
    const refused = fitting.length > 0 ? `framerate (${rate.toFixed(6)})` : `video size (${flag("-video_size")})`;
    const listed = modes.map(([size, highest]) => `  ${size}@[1.000000 ${highest.toFixed(6)}]fps`);
    const complaint = fromMac(`Selected ${refused} is not supported by the device.`, "Supported modes:", ...listed);
    return [complaint, "0:none: Input/output error\n"];
  });
  return asked;
}

const MODES = [
  ["640x480", 60],
  ["640x480", 25],
  ["1280x720", 29.97],
];

test.each([
  [[["640x480", 30.00003]], undefined, [30]],
  [MODES, undefined, [30, 29.97]],
  [MODES, [640, 480], [30, 25]],
])("macOS opens a webcam at one of its own rates: %#", async (modes, size, rates) => {
  const asked = installMacWebcam(modes);
  const stream = await openStream("webcam:0", size);
  expect(await stream.opened).toMatchObject({ width: 16, height: 16 });
  expect(asked).toEqual(rates);
  await stream.close();
});

test("a size that the webcam lacks is refused with those that it has", async () => {
  installMacWebcam(MODES);
  await expect(openStream("webcam:0", [352, 288])).rejects.toThrow(
    /size \(352x288\) is not.*size: 640x480, 1280x720\./,
  );
});

test.each([
  [
    "linux",
    "/dev/video0",
    "[video4linux2,v4l2 @ 0x55] Cannot open video device",
    /has \/dev\/video2, \/dev\/video10.*v4l2/,
  ],
  ["darwin", "webcam:3", "[AVFoundation indev @ 0x7f] Invalid device index", /webcam:0.*avfoundation -list_devices/],
  ["win32", "webcam:0", "[dshow @ 000001f2] Could not find video device", /webcam:NAME.*dshow -list_devices/],
])("on %s, a wrong source gets the cause and the way to a right one", async (platform, source, line, advice) => {
  install(platform, () => [`${line}\r\n`, "Error opening input files: I/O error\r\n"], ["video10", "null", "video2"]);
  const { message } = await openStream(source, undefined).catch((error) => error);
  expect(message).toContain(`ffmpeg says "${line.split("] ")[1]}"`);
  expect(message).toMatch(advice);
});

test.each(["darwin", "win32"])("on %s, Linux's name for a webcam is refused", async (platform) => {
  install(platform, () => frames(6));
  await expect(openStream("/dev/video0", undefined)).rejects.toThrow(/only on Linux. Name a webcam/);
});

test("the example of a source is one that the system has", () => {
  machine.devices = ["video3", "video2"];
  expect(["linux", "darwin", "win32"].map(exampleWebcam)).toEqual(["/dev/video2", "webcam:0", "webcam:NAME"]);
});

test("what a working webcam prints is not taken for the cause", () => {
  const formats = fromMac("Selected pixel format (yuv420p) is not supported.", "Supported pixel formats:", "  nv12");
  const logged = "2025-01-01 10:00:00.000 ffmpeg[71:902] WARNING: deprecated\n";
  expect(causeIn(`${logged}${formats}${fromMac("Cannot use the camera.")}`)).toBe("Cannot use the camera");
});

test("a webcam that fails later is not blamed on an error that it got past", async () => {
  install("linux", () => ["bad frame\n", ...frames(6), "No such device\n", FRAME, "Conversion failed\n"]);
  const stream = await openStream("webcam:0", undefined);
  await stream.close();
  stream.latestFrame();
  expect(() => stream.latestFrame()).toThrow(/says "No such device"/);
});
