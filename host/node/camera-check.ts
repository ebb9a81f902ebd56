// Classifies one frame of a lot's camera and draws the result. Given the empty lot, it also sets the camera up.
import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { Simulator } from "../setup/simulator.js";
import { annotate } from "../vision/annotate.js";
import { type Frame, inColour } from "../vision/frame.js";
import { type Classification, FrameClassifier } from "../vision/frame-classifier.js";
import { pathAround } from "../vision/occlusion.js";
import { pickThresholds } from "../vision/thresholds.js";
import type { Change } from "../world/editing/changes.js";
import { type Lot, parseLot } from "../world/lot.js";
import { isSimulated, type LotCamera, type Thresholds } from "../world/schema/camera.js";
import type { World } from "../world/schema/world.js";
import { readWorld } from "../world/world-file.js";
import { openCamera } from "./cameras/sources.js";
import { exampleWebcam, webcamAdvice } from "./cameras/webcam.js";
import { disk } from "./disk.js";
import { LotSaver } from "./lot-store.js";
import { isAmong, OutputFile } from "./output-file.js";
import { DRAWING, REFERENCE } from "./output-kinds.js";
import { encodePng } from "./pictures.js";

export interface CameraCheckOptions {
  /** Counted from 1. */
  readonly camera: number;
  readonly frame?: string;
  readonly empty?: boolean;
  readonly reference?: string;
  readonly output: string;
}

export interface CameraCheck extends Classification {
  readonly camera: LotCamera;
  readonly cameraCount: number;
  readonly robotCount: number;
  readonly frame: Frame;
  readonly hasReference: boolean;
  /** How far the lot was found from where the camera's corners put it. */
  readonly shiftPixels: number;
}

interface Outputs {
  readonly lot: LotSaver;
  readonly picture: OutputFile;
  readonly reference?: OutputFile;
}

export async function checkCamera(file: string, options: CameraCheckOptions): Promise<CameraCheck> {
  const { empty, output } = options;
  const world = readWorld(disk, file);
  const lot = parseLot(world);
  const index = options.camera - 1;
  const listed = cameraOf(lot, index, file);
  const outputs = outputsOf(file, lot, listed, options);
  // Its old reference may be gone, or of another size.
  const reference = options.reference ? undefined : listed.reference;
  const camera = { ...listed, source: options.frame ?? listed.source, reference };
  const seen = await captureFrame(camera, index, empty ? { ...world, cars: [], randomCars: undefined } : world);
  const { frame } = seen;
  const emptyLot = options.reference ? frame : seen.reference;
  const classifier = new FrameClassifier(camera, lot.spacing, emptyLot, lot.robots.length);
  // Only the simulator is sure to have its robots at the start.
  const robotPaths = isSimulated(camera.source) ? lot.robots.map(({ pose }) => pathAround(pose, lot.spacing)) : [];
  const draw = async (result: Classification): Promise<void> =>
    outputs.picture.save(await encodePng(annotate(frame, result)));

  let isDrawn = false;
  try {
    if (!camera.corners && !isSimulated(listed.source)) throw noCorners(file);
    const first = classifier.classify(frame, robotPaths);
    await draw(first);
    isDrawn = true;
    if (empty) {
      if (first.fault) throw new UserError(first.fault.reason);
      const picked = options.reference
        ? {}
        : pickThresholds(frame, new FrameClassifier(camera, lot.spacing, undefined, lot.robots.length), robotPaths);
      await save(outputs, index, frame, picked);
      camera.thresholds = { ...camera.thresholds, ...picked };
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!isDrawn) outputs.picture.save(await encodePng(inColour(frame)));
    throw new UserError(`${error.message}\nThe frame is in ${output}.`);
  }
  const result = classifier.classify(frame, robotPaths, camera.thresholds);
  if (empty) await draw(result);
  const shiftPixels = Math.round(result.zoneMap.view.distanceFrom(classifier.zoneMapFor(frame).view));
  const counts = { cameraCount: lot.cameras.length, robotCount: lot.robots.length };
  return { ...result, ...counts, camera, frame, hasReference: Boolean(emptyLot), shiftPixels };
}

function cameraOf({ cameras }: Lot, index: number, file: string): LotCamera {
  if (index < cameras.length) return cameras[index];
  if (cameras.length > 0)
    throw new UserError(`${file} has ${counted(cameras.length, "camera")}. Use a lower --camera.`);
  const entry = `  cameras:\n    - source: ${exampleWebcam(process.platform)} # or sim`;
  throw new UserError(`${file} has no camera. Add one, such as:\n${entry}\n${webcamAdvice(process.platform)}`);
}

function outputsOf(file: string, { cameras }: Lot, camera: LotCamera, options: CameraCheckOptions): Outputs {
  const { output, reference, empty, frame } = options;
  if (reference !== undefined && !empty)
    throw new UserError("--reference keeps a frame of the empty lot. Add --empty.");
  if (reference !== undefined && isSimulated(camera.source) && frame === undefined)
    throw new UserError("A simulated camera draws its own reference. Give it the key reference, with any name.");
  const lot = new LotSaver(file);
  if (empty) lot.check();
  const inputs = [file, frame, ...cameras.flatMap((it) => [it.source, it === camera ? undefined : it.reference])];
  const picture = new OutputFile(output, DRAWING, "-o", [...inputs, camera.reference]);
  if (reference === undefined) return { lot, picture };
  if (existsSync(reference) && !isAmong(reference, [camera.reference]))
    throw new UserError(`${reference} is there already, and is not this camera's reference. Use another name.`);
  if (relative(reference, output) === "") throw new UserError("--reference and -o name the same file. Change one.");
  return { lot, picture, reference: new OutputFile(reference, REFERENCE, "--reference", inputs) };
}

async function captureFrame(
  camera: LotCamera,
  index: number,
  world: World,
): Promise<{ frame: Frame; reference?: Frame }> {
  if (isSimulated(camera.source)) {
    const source = new Simulator({ lot: parseLot(world) }).cameras()[index];
    const frame = source.latestFrame();
    if (frame) return { frame, reference: source.reference };
  }
  const opened = await openCamera(camera);
  await opened.close();
  return { frame: opened.firstFrame, reference: opened.reference };
}

function noCorners(file: string): UserError {
  return new UserError(
    `The camera has no corners. In its frame, find the pixels of the south-west, south-east, north-east and north-west crossings, and add them to it in ${file}, as in:\n  corners: [[31, 250], [322, 255], [300, 40], [52, 37]]`,
  );
}

async function save(outputs: Outputs, index: number, frame: Frame, picked: Partial<Thresholds>): Promise<void> {
  const { lot, reference } = outputs;
  const changes = Object.entries(picked).map(([key, value]): Change => [["cameras", index, key], value]);
  if (reference !== undefined) {
    reference.save(await encodePng(frame));
    changes.push([["cameras", index, "reference"], relative(dirname(lot.file), reference.path).replaceAll("\\", "/")]);
  }
  lot.save(changes);
}
