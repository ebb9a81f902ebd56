import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { openCamera } from "../../host/node/cameras/sources.js";
import { exampleWebcam, webcamAdvice } from "../../host/node/cameras/webcam.js";
import { disk } from "../../host/node/disk.js";
import { LotSaver } from "../../host/node/lot-store.js";
import { isAmong, OutputFile } from "../../host/node/output-file.js";
import { CAMERA_CHECK, DRAWING, REFERENCE } from "../../host/node/output-kinds.js";
import { encodePng } from "../../host/node/pictures.js";
import { Simulator } from "../../host/setup/simulator.js";
import { ANNOTATION_LEGEND, annotate } from "../../host/vision/annotate.js";
import type { Frame } from "../../host/vision/frame.js";
import { inColour } from "../../host/vision/frame.js";
import { type Classification, FrameClassifier } from "../../host/vision/frame-classifier.js";
import { pickThresholds } from "../../host/vision/thresholds.js";
import type { ZoneMap } from "../../host/vision/zones.js";
import type { Change } from "../../host/world/editing/changes.js";
import { roadName } from "../../host/world/grid.js";
import { type Lot, parseLot, withOneRobot } from "../../host/world/lot.js";
import { isSimulated, type LotCamera, type Thresholds } from "../../host/world/schema/camera.js";
import type { World } from "../../host/world/schema/world.js";
import { readWorld } from "../../host/world/world-file.js";
import { example, jsonOption, wholeNumber } from "../options.js";
import { printResult } from "../output.js";

/** Corners are seldom read more closely than this. */
const NOTABLE_PIXELS = 3;

interface Flags {
  readonly camera?: number;
  readonly frame?: string;
  readonly empty?: boolean;
  readonly reference?: string;
  readonly output: string;
  readonly json?: boolean;
}

interface Outputs {
  readonly lot: LotSaver;
  readonly picture: OutputFile;
  readonly reference?: OutputFile;
}

export function define(command: Command): void {
  command
    .description("show what a lot's camera makes of each road, or pick its thresholds from the empty lot")
    .argument("[lot]", "the lot file", "lot.yaml")
    .option("--camera <n>", "which of the lot's cameras (default: 1)", wholeNumber(1, 1000))
    .option("--frame <file>", "judge this picture, or this video's first frame, in place of the camera's")
    .option("--empty", "the lot is empty now: pick the thresholds, and save them in the lot file")
    .option("--reference <file>", "with --empty, keep the frame in this PNG file, and judge roads by their change")
    .option("-o, --output <file>", "where the frame goes, with its zones and verdicts drawn on", CAMERA_CHECK)
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc camera lot.yaml --empty"))
    .action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const { empty, output } = flags;
  const world = readWorld(disk, file);
  const lot = parseLot(world);
  const index = (flags.camera ?? 1) - 1;
  const listed = cameraOf(lot, index, file);
  const outputs = outputsOf(file, lot, listed, flags);
  // Its old reference may be gone, or of another size.
  const camera = { ...listed, source: flags.frame ?? listed.source, ...(flags.reference && { reference: undefined }) };
  const seen = await captureFrame(camera, index, empty ? { ...world, cars: [] } : world);
  const { frame } = seen;
  const judge = new FrameClassifier(camera, lot.spacing, flags.reference ? frame : seen.reference);
  // Only the simulator is sure to have its robot at the start.
  const robotPath = isSimulated(camera.source) ? [lot.robots[0].start.crossing] : [];
  const draw = async (judgement: Classification): Promise<void> =>
    outputs.picture.save(await encodePng(annotate(frame, judgement)));

  let { thresholds } = camera;
  let isDrawn = false;
  try {
    if (!camera.corners && !isSimulated(listed.source)) throw noCorners(file);
    const first = judge.classify(frame, robotPath);
    await draw(first);
    isDrawn = true;
    if (empty) {
      if (first.fault) throw new UserError(first.fault.reason);
      const picked = flags.reference ? {} : pickThresholds(frame, new FrameClassifier(camera, lot.spacing), robotPath);
      await save(outputs, index, frame, picked);
      thresholds = { ...thresholds, ...picked };
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!isDrawn) outputs.picture.save(await encodePng(inColour(frame)));
    throw new UserError(`${error.message}\nThe frame is in ${output}.`);
  }
  const judgement = judge.classify(frame, robotPath, thresholds);
  if (empty) await draw(judgement);
  const hasReference = Boolean(flags.reference ?? seen.reference);
  const roads = judgement.verdicts.map(({ road, state, share }) => ({
    road: roadName(road),
    state,
    share: Math.round(share),
  }));
  const { width, height } = frame;
  const lines = [
    `Camera ${index + 1} of ${lot.cameras.length}: ${camera.source}, ${width}x${height}`,
    describeRule(thresholds, hasReference),
    ...roads.map(
      ({ road, state, share }) =>
        `  ${road.padEnd(12)}${state.padEnd(9)}${String(share).padStart(3)}% ${hasReference ? "changed" : "dark"}`,
    ),
    ...describeFit(judgement, judge.zoneMapFor(frame)),
    `In ${output}, ${ANNOTATION_LEGEND}.`,
    ...(empty ? [`The ${flags.reference ? "reference is" : "thresholds are"} saved in ${file}.`] : []),
    ...(roads.every(({ state }) => state === "blocked") ? ["If the lot is empty, run this again with --empty."] : []),
  ];
  const blindness = judgement.fault?.reason;
  const result = { width, height, thresholds, roads, picture: output, saved: Boolean(empty), error: blindness };
  printResult(flags, result, lines.join("\n"));
  if (blindness) {
    console.error(blindness);
    process.exitCode = 1;
  }
}

function cameraOf({ cameras }: Lot, index: number, file: string): LotCamera {
  if (index < cameras.length) return cameras[index];
  if (cameras.length > 0)
    throw new UserError(`${file} has ${counted(cameras.length, "camera")}. Use a lower --camera.`);
  const entry = `  cameras:\n    - source: ${exampleWebcam(process.platform)} # or sim`;
  throw new UserError(`${file} has no camera. Add one, such as:\n${entry}\n${webcamAdvice(process.platform)}`);
}

function outputsOf(file: string, { cameras }: Lot, camera: LotCamera, flags: Flags): Outputs {
  const { output, reference, empty, frame } = flags;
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
): Promise<{ readonly frame: Frame; readonly reference?: Frame }> {
  if (isSimulated(camera.source)) {
    const source = new Simulator({ lot: parseLot(withOneRobot(world)) }).cameras()[index];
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

async function save(
  { lot, reference }: Outputs,
  index: number,
  frame: Frame,
  picked: Partial<Thresholds>,
): Promise<void> {
  const changes = Object.entries(picked).map(([key, value]): Change => [["cameras", index, key], value]);
  if (reference !== undefined) {
    reference.save(await encodePng(frame));
    changes.push([["cameras", index, "reference"], relative(dirname(lot.file), reference.path).replaceAll("\\", "/")]);
  }
  lot.save(changes);
}

function describeFit({ zoneMap, presumedRobot }: Classification, given: ZoneMap): string[] {
  const pixels = Math.round(zoneMap.view.distanceFrom(given.view));
  return [
    ...(pixels >= NOTABLE_PIXELS ? [`The lot lies up to ${pixels} pixels from its corners, and was followed.`] : []),
    ...(presumedRobot ? [`What stands on ${presumedRobot} is taken for the robot.`] : []),
  ];
}

function describeRule({ darkBelow, tapeShare, changeShare }: Thresholds, hasReference: boolean): string {
  return hasReference
    ? `A road is free when under ${changeShare}% of each stretch differs from the reference.`
    : `A road is free when ${tapeShare}% of its zone is under ${darkBelow}, and its tape shows from end to end.`;
}
