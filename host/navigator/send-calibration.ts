import { UserError } from "../../compiler/user-error.js";
import { encodeSetting, REFERENCE_SPEED, SETTING_TAKEN, Setting } from "../../robot/agv-protocol.js";
import type { Brick } from "../link/brick.js";
import type { Calibration, EyeLevels } from "../planning/world-schema.js";

/** An edited copy may be busy for a while before it looks for settings. */
const TAKING_MS = 3000;

/** The robot's times, in percent of the reference robot's. */
export function paceOf({ speed = REFERENCE_SPEED }: Calibration): number {
  return Math.round((100 * REFERENCE_SPEED) / speed);
}

/** To an AGV that has just started, and has had no order. */
export async function sendCalibration(
  brick: Pick<Brick, "read" | "write" | "now">,
  calibration: Calibration,
): Promise<void> {
  const thresholdOf = (eye: EyeLevels | undefined): number | undefined => eye && Math.round((eye.floor + eye.tape) / 2);
  const settings = [
    [Setting.LeftThreshold, thresholdOf(calibration.leftEye)],
    [Setting.RightThreshold, thresholdOf(calibration.rightEye)],
    [Setting.Pace, calibration.speed && paceOf(calibration)],
  ] as const;
  for (const [setting, value] of settings) {
    if (value === undefined) continue;
    await brick.write("order", encodeSetting(setting, value));
    const deadline = brick.now() + TAKING_MS;
    while ((await brick.read("order")) !== SETTING_TAKEN) {
      if (brick.now() < deadline) continue;
      throw new UserError(
        "The program on the brick does not take the lot's calibration. Download the present agv.ts, or give your copy its takeSettings().",
      );
    }
  }
}
