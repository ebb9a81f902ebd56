// How each system names its webcams, and how ffmpeg opens them there.
import { readdirSync } from "node:fs";
import { UserError } from "../../../common/user-error.js";
import { type Pixel, webcamOf } from "../../world/schema/camera.js";

/** macOS has to be asked for a rate, and most webcams have this one. */
export const USUAL_RATE: number = 30;
/** A size, and the lowest and the highest rate of a range, as in `1280x720@[1.000000 29.970000]fps`. */
const MODE = /(\d+x\d+)@\[[\d.]+ ([\d.]+)\]fps/g;

export interface Mode {
  readonly size: string;
  readonly rate: number;
}

export const isWebcam = (source: string): boolean =>
  webcamOf(source) !== undefined || /^\/dev\/(video|v4l)/.test(source);

export function webcamArguments(source: string, size: Pixel | undefined, platform: string, rate: number): string[] {
  const name = webcamOf(source);
  const sized = size ? ["-video_size", size.join("x")] : [];
  if (platform !== "darwin" && platform !== "win32")
    return ["-f", "v4l2", ...sized, "-i", name === undefined ? source : `/dev/video${name}`];
  if (name === undefined) throw new UserError(`${source} names a webcam only on Linux. ${webcamAdvice(platform)}`);
  if (platform === "win32") return ["-f", "dshow", ...sized, "-i", `video=${name}`];
  return ["-f", "avfoundation", "-framerate", `${rate}`, ...sized, "-i", `${name}:none`];
}

/** What ffmpeg lists on macOS when it refuses a rate or a size. It takes only the highest rate of a range. */
export function modesIn(stderr: string): Mode[] {
  return [...stderr.matchAll(MODE)].map(([, size, rate]) => ({ size, rate: Number(rate) }));
}

/** The webcam's own rate that is nearest the usual one. Asked for no size, ffmpeg takes the last that is listed. */
export function rateAmong(modes: readonly Mode[], size: Pixel | undefined): number | undefined {
  const wanted = size?.join("x") ?? modes.at(-1)?.size;
  const rates = modes.filter((mode) => mode.size === wanted).map((mode) => mode.rate);
  return rates.toSorted((a, b) => Math.abs(a - USUAL_RATE) - Math.abs(b - USUAL_RATE)).at(0);
}

/** A `source` for this system, as it is written in a lot file. */
export function exampleWebcam(platform: string): string {
  if (platform === "darwin") return "webcam:0";
  if (platform === "win32") return "webcam:NAME";
  return linuxWebcams().at(0) ?? "/dev/video0";
}

export function webcamAdvice(platform: string): string {
  if (platform === "darwin")
    return 'Name a webcam by its number, such as webcam:0. List them with: ffmpeg -f avfoundation -list_devices true -i ""';
  if (platform === "win32")
    return "Name a webcam as webcam:NAME. List the names with: ffmpeg -f dshow -list_devices true -i dummy";
  const found = linuxWebcams();
  const summary = found.length > 0 ? `This system has ${found.join(", ")}.` : "No webcam was found, so plug one in.";
  return `${summary} List the webcams with: ffmpeg -sources v4l2`;
}

function linuxWebcams(): string[] {
  try {
    const names = readdirSync("/dev").filter((name) => /^video\d+$/.test(name));
    return names.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true })).map((name) => `/dev/${name}`);
  } catch {
    return [];
  }
}
