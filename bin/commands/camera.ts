import type { Command } from "commander";
import { type CameraCheckOptions, checkCamera } from "../../host/node/camera-check.js";
import { CAMERA_CHECK } from "../../host/node/output-kinds.js";
import { ANNOTATION_LEGEND } from "../../host/vision/annotate.js";
import { roadName } from "../../host/world/grid.js";
import type { Thresholds } from "../../host/world/schema/camera.js";
import { example, jsonOption, type SharedFlags, wholeNumber } from "../options.js";
import { fail, printResult } from "../output.js";

/** Corners are seldom read more closely than this. */
const NOTABLE_PIXELS = 3;

export function define(command: Command): void {
  command
    .description("show what a lot's camera makes of each road, or pick its thresholds from the empty lot")
    .argument("[lot]", "the lot file", "lot.yaml")
    .option("--camera <n>", "which of the lot's cameras", wholeNumber(1, 1000), 1)
    .option("--frame <file>", "judge this picture, or this video's first frame, in place of the camera's")
    .option("--empty", "the lot is empty now: pick the thresholds, and save them in the lot file")
    .option("--reference <file>", "with --empty, keep the frame in this PNG file, and judge roads by their change")
    .option("-o, --output <file>", "where the frame goes, with its zones and verdicts drawn on", CAMERA_CHECK)
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc camera lot.yaml --empty"))
    .action(run);
}

async function run(file: string, flags: CameraCheckOptions & SharedFlags): Promise<void> {
  const { empty, output } = flags;
  const check = await checkCamera(file, flags);
  const { hasReference, shiftPixels, presumedRobots = [], fault } = check;
  const { source, thresholds } = check.camera;
  const { width, height } = check.frame;
  const roads = check.verdicts.map(({ road, state, share }) => ({
    road: roadName(road),
    state,
    share: Math.round(share),
  }));
  const lines = [`Camera ${flags.camera} of ${check.cameraCount}: ${source}, ${width}x${height}`];
  lines.push(describeRule(thresholds, hasReference));
  const measure = hasReference ? "changed" : "dark";
  for (const { road, state, share } of roads)
    lines.push(`  ${road.padEnd(12)}${state.padEnd(9)}${String(share).padStart(3)}% ${measure}`);
  if (shiftPixels >= NOTABLE_PIXELS)
    lines.push(`The lot lies up to ${shiftPixels} pixels from its corners, and was followed.`);
  if (presumedRobots.length > 0) {
    const robots = presumedRobots.length > 1 ? "robots" : check.robotCount > 1 ? "a robot" : "the robot";
    lines.push(`What stands on ${presumedRobots.join(" and ")} is taken for ${robots}.`);
  }
  lines.push(`In ${output}, ${ANNOTATION_LEGEND}.`);
  if (empty) lines.push(`The ${flags.reference ? "reference is" : "thresholds are"} saved in ${file}.`);
  if (roads.every(({ state }) => state === "blocked")) lines.push("If the lot is empty, run this again with --empty.");
  const result = { width, height, thresholds, roads, picture: output, saved: Boolean(empty), error: fault?.reason };
  printResult(flags, result, lines.join("\n"));
  if (fault) fail(fault.reason);
}

function describeRule({ darkBelow, tapeShare, changeShare }: Thresholds, hasReference: boolean): string {
  return hasReference
    ? `A road is free when under ${changeShare}% of each stretch differs from the reference.`
    : `A road is free when ${tapeShare}% of its zone is under ${darkBelow}, and its tape shows from end to end.`;
}
