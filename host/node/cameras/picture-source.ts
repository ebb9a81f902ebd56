// A picture file as a camera: another program may keep replacing it.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { causeOf, UserError } from "../../../common/user-error.js";
import type { Frame, FrameSource } from "../../vision/frame.js";
import { disk, startOf } from "../disk.js";
import { decodePicture, isPngOrJpeg } from "../pictures.js";

const MAX_FILE_MB = 64;
/** A file that is still unreadable after this long is not just half written. */
const WRITING_MS = 2000;

export async function readPicture(file: string): Promise<Frame> {
  try {
    if (disk.sizeOf(file) > MAX_FILE_MB * 1e6) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    return await decodePicture(await readFile(file));
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a PNG or JPEG picture.`);
  }
}

/** By its name, or else by its first bytes. */
export function isPictureFile(file: string): boolean {
  if (/\.(png|jpe?g)$/i.test(file)) return true;
  try {
    disk.sizeOf(file);
    return isPngOrJpeg(startOf(file, 2)) && !/\.mjpe?g$/i.test(file);
  } catch (error) {
    throw new UserError(
      `Cannot read ${file}: ${causeOf(error)}. Give the path of a PNG or JPEG picture, or of a video.`,
    );
  }
}

/** Tells one version of a file from the next. It is empty while the file cannot be seen. */
function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "";
  }
}

/** A new picture is decoded in the background, and comes with a later call. */
export class PictureSource implements FrameSource {
  /** Settles with the first frame, or with the reason why there is none. */
  readonly opened: Promise<Frame>;
  private stamp: string;
  private isReading: boolean = false;
  private frame: Frame | undefined;
  private failure: { readonly error: unknown; readonly atMs: number } | undefined;

  constructor(private readonly file: string) {
    this.stamp = stampOf(file);
    this.opened = readPicture(file).then((frame) => {
      this.frame = frame;
      return frame;
    });
  }

  latestFrame(): Frame | undefined {
    const { frame, failure } = this;
    const stamp = stampOf(this.file);
    if (stamp !== this.stamp && !this.isReading) void this.read(stamp);
    if (failure && Date.now() - failure.atMs > WRITING_MS) throw failure.error;
    // A frame whose file has moved on is given this once, so that a fast writer cannot starve the camera.
    return frame;
  }

  private async read(stamp: string): Promise<void> {
    this.stamp = stamp;
    this.isReading = true;
    this.frame = undefined;
    try {
      this.frame = await readPicture(this.file);
      this.failure = undefined;
    } catch (error) {
      this.failure = { error, atMs: this.failure?.atMs ?? Date.now() };
    }
    this.isReading = false;
  }
}
