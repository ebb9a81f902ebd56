// A video or a webcam as a camera, through ffmpeg.
import { type ChildProcess, spawn } from "node:child_process";
import { resolve } from "node:path";
import { decodeText } from "../../../common/decode-text.js";
import { causeOf, systemCode, UserError } from "../../../common/user-error.js";
import type { Frame, FrameSource } from "../../vision/frame.js";
import type { Pixel } from "../../world/schema/camera.js";
import { checkPictureSize } from "../pictures.js";
import { causeIn } from "./ffmpeg-errors.js";
import { isWebcam, modesIn, rateAmong, USUAL_RATE, webcamAdvice, webcamArguments } from "./webcam.js";

const FRAMES_A_SECOND = 5;
const FIRST_FRAME_MS = 15_000;
/** A webcam's first frames come before it has found its exposure. */
const WARM_UP_FRAMES = 5;
const PGM_HEADER = /^P5\s(\d+)\s(\d+)\s255\s/;
const LONGEST_HEADER = 32;
/** Room for a webcam's list of modes. */
const MAX_STDERR_BYTES = 64_000;

/** Whatever a source is called, ffmpeg takes it for one local file or one device. */
export function inputArguments(
  source: string,
  size: Pixel | undefined,
  platform: string,
  rate: number = USUAL_RATE,
): string[] {
  if (isWebcam(source)) return webcamArguments(source, size, platform, rate);
  return ["-protocol_whitelist", "file", "-re", "-i", `file:${resolve(source)}`];
}

/** macOS opens a webcam only at one of its own rates, which ffmpeg tells only when it refuses another. */
export async function openStream(source: string, size: Pixel | undefined): Promise<FfmpegSource> {
  const stream = new FfmpegSource(source, size, USUAL_RATE);
  try {
    await stream.opened;
    return stream;
  } catch (error) {
    const rate = rateAmong(modesIn(stream.stderrText), size);
    if (rate === undefined) throw error;
    return new FfmpegSource(source, size, rate);
  }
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
  private stderr: Buffer = Buffer.alloc(0);
  private stderrBeforeLastFrame: number = 0;

  constructor(
    private readonly source: string,
    private readonly size: Pixel | undefined,
    rate: number,
  ) {
    this.toSkip = isWebcam(source) ? WARM_UP_FRAMES : 0;
    const output = ["-an", "-vf", `fps=${FRAMES_A_SECOND}:eof_action=pass`, "-pix_fmt", "gray", "-c:v", "pgm"];
    const input = inputArguments(source, size, process.platform, rate);
    this.child = spawn("ffmpeg", ["-nostdin", "-v", "error", ...input, ...output, "-f", "image2pipe", "-"], {
      stdio: ["ignore", "pipe", "pipe"],
      // Detaching keeps Ctrl-C from reaching ffmpeg. If this process dies, the closed pipe ends it.
      detached: process.platform !== "win32",
    });
    this.child.stderr?.on("data", (text: Buffer) => {
      if (this.stderr.length < MAX_STDERR_BYTES) this.stderr = Buffer.concat([this.stderr, text]);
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
        const cause = causeIn(this.stderrText);
        if (status === 0) this.failure ??= new UserError(`${source} has no more frames.`);
        else this.fail(cause ? `ffmpeg says "${cause}"` : "ffmpeg was ended");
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

  /** What ffmpeg has printed since the frame before the last. */
  get stderrText(): string {
    return decodeText(this.stderr);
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
    this.failure ??= new UserError(`Cannot read ${this.source}: ${cause}. ${this.nextStep()}`);
    this.child.kill("SIGKILL");
  }

  private nextStep(): string {
    if (!isWebcam(this.source)) return "Check the camera's source.";
    const sizes = new Set(modesIn(this.stderrText).map((mode) => mode.size));
    if (this.size && sizes.size > 0) return `Give the camera one of these as its size: ${[...sizes].join(", ")}.`;
    return `Check that this terminal may use the webcam, and that no other program does. ${webcamAdvice(process.platform)}`;
  }

  /** An error that ffmpeg recovered from did not cause a later failure. One more frame may still follow the cause. */
  private dropOldStderr(): void {
    this.stderr = this.stderr.subarray(this.stderrBeforeLastFrame);
    this.stderrBeforeLastFrame = this.stderr.length;
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (this.buffered >= this.needed && !this.failure) {
      const bytes = Buffer.concat(this.chunks);
      const header = PGM_HEADER.exec(bytes.toString("latin1", 0, LONGEST_HEADER));
      if (!header) return;
      const width = Number(header[1]);
      const height = Number(header[2]);
      try {
        checkPictureSize(width, height);
      } catch (error) {
        this.fail(causeOf(error));
      }
      this.needed = header[0].length + width * height;
      if (bytes.length < this.needed) return;
      if (this.toSkip-- <= 0) this.newest = { width, height, pixels: bytes.subarray(header[0].length, this.needed) };
      this.dropOldStderr();
      this.chunks = [bytes.subarray(this.needed)];
      this.buffered = bytes.length - this.needed;
      this.needed = 1;
    }
  }
}
