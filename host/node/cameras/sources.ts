// Opens the real cameras that a lot names. The decoders load only when one is opened.
import { UserError } from "../../../common/user-error.js";
import type { Frame, FrameSource } from "../../vision/frame.js";
import { FrameClassifier } from "../../vision/frame-classifier.js";
import type { Lot } from "../../world/lot.js";
import { isSimulated, type LotCamera } from "../../world/schema/camera.js";
import { isWebcam } from "./webcam.js";

export interface Cameras {
  /** In the lot's order, for `navigate`. */
  readonly sources: readonly FrameSource[];
  close(): Promise<void>;
}

export interface OpenCamera extends FrameSource {
  readonly firstFrame: Frame;
  close(): Promise<void>;
}

export async function openCamera({ source, size, reference }: LotCamera): Promise<OpenCamera> {
  const { isPictureFile, PictureSource, readPicture } = await import("./picture-source.js");
  const { openStream } = await import("./ffmpeg-source.js");
  const emptyLot = reference === undefined ? undefined : await readPicture(reference);
  const stream = isWebcam(source) || !isPictureFile(source) ? await openStream(source, size) : undefined;
  const frames = stream ?? new PictureSource(source);
  return {
    reference: emptyLot,
    firstFrame: await frames.opened,
    latestFrame: () => frames.latestFrame(),
    close: async () => stream?.close(),
  };
}

/** Resolves once each camera has given a frame that fits its corners. Close them when done. */
export async function openLotCameras({ cameras, spacing }: Lot): Promise<Cameras> {
  const sources: OpenCamera[] = [];
  const close = async (): Promise<void> => void (await Promise.all(sources.map((source) => source.close())));
  try {
    for (const [index, camera] of cameras.entries()) {
      if (isSimulated(camera.source))
        throw new UserError(`Camera ${index + 1} is simulated, and cannot see a real lot. Give it a real source.`);
      if (!camera.corners) throw new UserError(`Camera ${index + 1} has no corners. Run "rcxc camera" to find them.`);
      const source = await openCamera(camera);
      sources.push(source);
      new FrameClassifier(camera, spacing, source.reference).zoneMapFor(source.firstFrame);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { sources, close };
}
