// A video or a webcam as a camera, through ffmpeg.
import { type ChildProcess, spawn } from "node:child_process";
import { resolve } from "node:path";
import { causeOf, systemCode, UserError } from "../../compiler/user-error.js";
import { type Pixel, webcamOf } from "../planning/camera-schema.js";
import type { Frame, FrameSource } from "./frame.js";
import { checkPictureSize } from "./pictures.js";

const FRAMES_A_SECOND = 5;
const FIRST_FRAME_MS = 15_000;
/** A webcam's first frames come before it has found its exposure. */
const WARM_UP_FRAMES = 5;
const PGM_HEADER = /^P5\s(\d+)\s(\d+)\s255\s/;
const LONGEST_HEADER = 32;

export const isWebcam = (source: string): boolean =>
  webcamOf(source) !== undefined || /^\/dev\/(video|v4l)/.test(source);

/** Whatever a source is called, ffmpeg takes it for one local file or one device. */
export function inputArguments(source: string, size: Pixel | undefined, platform: string): string[] {
  if (!isWebcam(source)) return ["-protocol_whitelist", "file", "-re", "-i", `file:${resolve(source)}`];
  const [name, sized] = [webcamOf(source), size ? ["-video_size", size.join("x")] : []];
  if (platform === "darwin") return ["-f", "avfoundation", "-framerate", "30", ...sized, "-i", `${name}:none`];
  if (platform === "win32") return ["-f", "dshow", ...sized, "-i", `video=${name}`];
  return ["-f", "v4l2", ...sized, "-i", name === undefined ? source : `/dev/video${name}`];
}

export class FfmpegSource implements FrameSource {
  /** Settles with the first frame, or with the reason why there is none. */
  readonly opened: Promise<Frame>;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private chunks: Buffer[] = [];
  private buffered: number = 0;
  private needed: number = 1;
  private toSkip: number;
  private newest: Frame | undefined;
  private failure: UserError | undefined;

  constructor(
    private readonly source: string,
    size: Pixel | undefined,
  ) {
    this.toSkip = isWebcam(source) ? WARM_UP_FRAMES : 0;
    const output = ["-an", "-vf", `fps=${FRAMES_A_SECOND}:eof_action=pass`, "-pix_fmt", "gray", "-c:v", "pgm"];
    const input = inputArguments(source, size, process.platform);
    this.child = spawn("ffmpeg", ["-nostdin", "-v", "error", ...input, ...output, "-f", "image2pipe", "-"], {
      stdio: ["ignore", "pipe", "pipe"],
      // Ctrl-C is not for it. If this process dies, the closed pipe ends it.
      detached: process.platform !== "win32",
    });
    let complaint = "";
    this.child.stderr?.on("data", (text: Buffer) => {
      complaint = `${complaint}${text}`.slice(-1000);
    });
    this.child.on("error", (error) => {
      this.failure ??= new UserError(
        systemCode(error) === "ENOENT"
          ? `Reading ${source} needs ffmpeg, which is not installed. Install it, or use a PNG or JPEG file.`
          : `Cannot run ffmpeg: ${causeOf(error)}. Install it again.`,
      );
    });
    this.ended = new Promise((done) => {
      this.child.on("close", (status) => {
        if (status === 0) this.failure ??= new UserError(`${source} has no more frames.`);
        else this.fail(complaint ? `ffmpeg says "${complaint.trim().split("\n").at(-1)}"` : "ffmpeg was ended");
        done();
      });
    });
    this.opened = new Promise((open, refuse) => {
      const timer = setTimeout(() => this.fail(`no frame came in ${FIRST_FRAME_MS / 1000} s`), FIRST_FRAME_MS);
      this.child.stdout?.on("data", (chunk: Buffer) => {
        this.receive(chunk);
        if (!this.newest) return;
        clearTimeout(timer);
        open(this.newest);
      });
      void this.ended.then(() => {
        clearTimeout(timer);
        refuse(this.failure);
      });
    });
  }

  latestFrame(): Frame | undefined {
    const frame = this.newest;
    this.newest = undefined;
    if (!frame && this.failure) throw this.failure;
    return frame;
  }

  close(): Promise<void> {
    this.child.kill("SIGKILL");
    return this.ended;
  }

  private fail(cause: string): void {
    this.failure ??= new UserError(`Cannot read ${this.source}: ${cause}. Check the camera's source.`);
    this.child.kill("SIGKILL");
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (this.buffered >= this.needed && !this.failure) {
      const bytes = Buffer.concat(this.chunks);
      const header = PGM_HEADER.exec(bytes.toString("latin1", 0, LONGEST_HEADER));
      if (!header) return;
      const [width, height] = [Number(header[1]), Number(header[2])];
      try {
        checkPictureSize(width, height);
      } catch (error) {
        this.fail(causeOf(error));
      }
      this.needed = header[0].length + width * height;
      if (bytes.length < this.needed) return;
      if (this.toSkip-- <= 0) this.newest = { width, height, pixels: bytes.subarray(header[0].length, this.needed) };
      this.chunks = [bytes.subarray(this.needed)];
      [this.buffered, this.needed] = [bytes.length - this.needed, 1];
    }
  }
}
