import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { disk } from "../../host/node/disk.js";
import { LotSaver } from "../../host/node/lot-store.js";
import { assessCalibration, runCalibration } from "../../host/setup/calibration.js";
import { calibrationChanges } from "../../host/world/editing/changes.js";
import { parseLot } from "../../host/world/lot.js";
import type { Calibration } from "../../host/world/schema/world.js";
import { Step } from "../../robot/calibrate-protocol.js";
import { askForSpin, canAsk } from "../ask.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, robotOption, type SharedFlags, slotOption } from "../options.js";
import { fail, printJson } from "../output.js";
import { withByteProgress, withProgress } from "../progress.js";

const WATCH_THE_SPIN =
  "Watch it from above. After some short swings, it spins round on the spot at least twice. You will be asked which way.";

export function define(command: Command): void {
  command
    .description("spin the robot on a crossing, check its wiring, and save its light levels and speed in the lot file")
    .argument("[lot]", "the lot file, which is made if it is not there", "lot.yaml")
    .addOption(portOption())
    .addOption(slotOption("a slot to use and leave empty (default: one that is empty)"))
    .addOption(robotOption("which of the lot's robots is in view, counting from 1"))
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc calibrate lot.yaml --port /dev/ttyUSB0"))
    .action(run);
}

async function run(file: string, flags: SharedFlags): Promise<void> {
  const say = flags.json ? console.error : console.log;
  const isAsking = !flags.json && canAsk();
  const saver = new LotSaver(file);
  const lot = parseLot(saver.check());
  const index = indexOf(flags.robot, lot.robots.length, file);
  const measurement = await withBrick(flags, (brick, signal) => {
    console.error("The robot is about to move. It needs its axle over a crossing, and a line between its eyes.");
    if (isAsking) console.error(WATCH_THE_SPIN);
    return withProgress("Measuring", "steps", (show) =>
      withByteProgress("Downloading", (onProgress) => {
        const onStep = (step: Step): void => show(step - 1, Step.Done - 1);
        return runCalibration(disk, brick, lot, { slot: flags.slot, robot: flags.robot, signal, onProgress, onStep });
      }),
    );
  });

  const { calibration, warnings } = assessCalibration(measurement);
  const { leftEye, rightEye, speed } = calibration;
  say(`input 1  floor ${leftEye.floor}, tape ${leftEye.tape}`);
  say(`input 3  floor ${rightEye.floor}, tape ${rightEye.tape}`);
  say(`speed    ${speed} mm/s, with wheels ${lot.robots[index].track} mm apart`);
  for (const warning of warnings) console.error(`warning: ${warning}`);
  const spin = isAsking ? await askForSpin() : undefined;
  const { wiring, remedies, unchecked } = assessCalibration(measurement, spin);
  const error = wiring.length > 0 ? [...remedies, "Nothing is saved. Then calibrate again."].join("\n") : undefined;
  if (error) fail(error);
  else {
    save(saver, calibration, index);
    say(spin ? `The wiring is right, and the figures are saved in ${file}.` : `The figures are saved in ${file}.`);
    for (const text of unchecked) say(text);
  }
  if (flags.json) printJson({ calibration, wiring, unchecked, warnings, saved: !error, error });
}

function indexOf(robot: number | undefined, count: number, file: string): number {
  if (robot === undefined && count > 1)
    throw new UserError(
      `${file} has ${count} robots. Put one alone in view, and say which with --robot N, counting from 1.`,
    );
  if (robot !== undefined && robot > count)
    throw new UserError(
      `${file} has ${counted(count, "robot")}, so there is no robot ${robot}. Add it to robots first.`,
    );
  return (robot ?? 1) - 1;
}

function save(saver: LotSaver, calibration: Required<Calibration>, index: number): void {
  try {
    saver.save(calibrationChanges(calibration, index));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${error.message}\nThe figures are not saved. They go under the robot as:\n  calibration: ${JSON.stringify(calibration, undefined, 1).replace(/\s+/g, " ")}`,
    );
  }
}
