// A picture file as a camera: another program may keep replacing it.
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { sizeOfFile } from "../../compiler/paths.js";
import { causeOf, UserError } from "../../compiler/user-error.js";
import type { Frame, FrameSource } from "./frame.js";
import { decodePicture, formatOf } from "./pictures.js";

const MAX_FILE_MB = 64;

const unreadable = (file: string, error: unknown): UserError =>
  new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a PNG or JPEG picture, or of a video.`);

export function readPicture(file: string): Frame {
  try {
    if (sizeOfFile(file) > MAX_FILE_MB * 1e6) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    return decodePicture(readFileSync(file));
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a PNG or JPEG picture.`);
  }
}

/** By its name, or else by its first bytes. */
export function isPictureFile(file: string): boolean {
  if (/\.(png|jpe?g)$/i.test(file)) return true;
  try {
    sizeOfFile(file);
    const [start, descriptor] = [Buffer.alloc(2), openSync(file, "r")];
    readSync(descriptor, start);
    closeSync(descriptor);
    return formatOf(start) !== undefined && !/\.mjpe?g$/i.test(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function pictureSource(file: string): FrameSource {
  const stampNow = (): string => {
    const { ino, size, mtimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  };
  let frame: Frame | undefined = readPicture(file);
  let stamp: string | undefined;
  return {
    latestFrame(): Frame | undefined {
      try {
        const present = stampNow();
        if (present !== stamp) [stamp, frame] = [present, readPicture(file)];
      } catch {
        // It may be half written. If it stays so, the camera counts as frozen.
        [stamp, frame] = [undefined, undefined];
      }
      return frame;
    },
  };
}
