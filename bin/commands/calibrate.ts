import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { calibrate, doubtsAbout, type Measurement } from "../../host/navigator/calibrate.js";
import { judgeWiring, UNCHECKED_SIDES } from "../../host/navigator/wiring.js";
import { packageFile } from "../../host/node/disk.js";
import { compileFile } from "../../host/programs/load-program.js";
import { calibrationChanges } from "../../host/world/editing/changes.js";
import { parseLot } from "../../host/world/lot.js";
import type { Calibration } from "../../host/world/schema/world.js";
import { Step } from "../../robot/calibrate-protocol.js";
import { askForSpin, WATCH_THE_SPIN } from "../ask-spin.js";
import { canAsk } from "../confirm.js";
import { exitStatusOfFailure, interruptSignal } from "../interrupt.js";
import { example, jsonOption, portOption, slotOption } from "../options.js";
import { printJson } from "../output.js";
import { type ShowProgress, withProgress } from "../progress.js";
import { LotSaver } from "../save-in-lot.js";
import { type PortFlags, withBrick } from "../session.js";

interface Flags extends PortFlags {
  readonly slot?: number;
}

export function addCalibrate(rcxc: Command): void {
  rcxc
    .command("calibrate")
    .description("spin the robot on a crossing, check its wiring, and save its light levels and speed in the lot file")
    .argument("[lot]", "the lot file, which is made if it is not there", "lot.yaml")
    .addOption(portOption())
    .addOption(slotOption("a slot to use and leave empty (default: one that is empty)"))
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc calibrate lot.yaml --port /dev/ttyUSB0"))
    .action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const say = flags.json ? console.error : console.log;
  const isAsking = !flags.json && canAsk();
  const saver = new LotSaver(file);
  const [{ track }] = parseLot(saver.check()).robots;
  const { calibration, moves } = await withBrick(flags, async (brick, signal) => {
    console.error("The robot is about to move. It needs its axle over a crossing, and a line between its eyes.");
    if (isAsking) console.error(WATCH_THE_SPIN);
    const program = await compileFile(packageFile("robot", "calibrate.ts"), { target: brick.target });
    const measure = (showSteps: ShowProgress): Promise<Measurement> =>
      withProgress("Downloading", (onProgress) => {
        const onStep = (step: Step): void => showSteps({ sentBytes: step - 1, totalBytes: Step.Done - 1 });
        return calibrate(brick, { program, track, slot: flags.slot, signal, onProgress, onStep });
      });
    return withProgress("Measuring", measure, "steps");
  });

  const { leftEye, rightEye, speed } = calibration;
  say(`input 1  floor ${leftEye.floor}, tape ${leftEye.tape}`);
  say(`input 3  floor ${rightEye.floor}, tape ${rightEye.tape}`);
  say(`speed    ${speed} mm/s, with wheels ${track} mm apart`);
  const warnings = doubtsAbout(calibration);
  for (const warning of warnings) console.error(`warning: ${warning}`);
  const spin = isAsking ? await askForSpin(interruptSignal()) : undefined;
  const { faults: wiring, remedies } = judgeWiring(moves, spin);
  const unchecked = spin ? [] : [UNCHECKED_SIDES];
  const error = wiring.length > 0 ? [...remedies, "Nothing is saved. Then calibrate again."].join("\n") : undefined;
  if (error) {
    console.error(error);
    process.exitCode = exitStatusOfFailure();
  } else {
    save(saver, calibration);
    say(spin ? `The wiring is right, and the figures are saved in ${file}.` : `The figures are saved in ${file}.`);
    for (const text of unchecked) say(text);
  }
  if (flags.json) printJson({ calibration, wiring, unchecked, warnings, saved: !error, error });
}

function save(saver: LotSaver, calibration: Required<Calibration>): void {
  try {
    saver.save(calibrationChanges(calibration));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${error.message}\nThe figures are not saved. They go under the robot as:\n  calibration: ${JSON.stringify(calibration, undefined, 1).replace(/\s+/g, " ")}`,
    );
  }
}
