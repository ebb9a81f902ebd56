// What the AGV is told of the lot and of itself, before its first order.
import { UserError } from "../../common/user-error.js";
import { encodeSetting, REFERENCE_SPEED, SETTING_TAKEN, Setting } from "../../robot/agv-protocol.js";
import type { Brick } from "../link/brick.js";
import { type Lot, REFERENCE_GRID } from "../world/lot.js";
import { REFERENCE_TRACK } from "../world/measures.js";
import type { Calibration } from "../world/schema/world.js";
import { type EyeLevels, REFERENCE_LEVELS } from "../world/sensors/light.js";

/** An edited copy may be busy for a while before it looks for settings. */
const TAKING_MS = 3000;

type Settings = readonly (readonly [Setting, number | undefined])[];

/** The robot's times, in percent of the reference robot's. */
export function paceOf({ speed = REFERENCE_SPEED }: Calibration): number {
  return Math.round((100 * REFERENCE_SPEED) / speed);
}

const thresholdOf = (eye: EyeLevels | undefined): number | undefined => eye && Math.round((eye.floor + eye.tape) / 2);

function calibrationSettings(calibration: Calibration): Settings {
  return [
    [Setting.LeftThreshold, thresholdOf(calibration.leftEye)],
    [Setting.RightThreshold, thresholdOf(calibration.rightEye)],
    [Setting.Pace, calibration.speed && paceOf(calibration)],
  ];
}

/** A program that measures its way needs the lot's sizes, and compares its eyes, so it needs both or neither. */
function selfCheckSettings({ spacing, robots: [{ calibration, track }] }: Pick<Lot, "spacing" | "robots">): Settings {
  const sizes: Settings = [
    [Setting.Spacing, spacing === REFERENCE_GRID.spacing ? undefined : Math.round(spacing / 10)],
    [Setting.Track, track === REFERENCE_TRACK ? undefined : Math.round(track)],
  ];
  if (!calibration.leftEye && !calibration.rightEye) return [...calibrationSettings(calibration), ...sizes];
  const { leftEye = REFERENCE_LEVELS, rightEye = REFERENCE_LEVELS } = calibration;
  const contrast = Math.round(Math.min(leftEye.tape - leftEye.floor, rightEye.tape - rightEye.floor));
  return [...calibrationSettings({ ...calibration, leftEye, rightEye }), [Setting.Contrast, contrast], ...sizes];
}

/** For a program that checks itself, as the values that it is sent. */
export function encodedSettings(lot: Pick<Lot, "spacing" | "robots">): number[] {
  return selfCheckSettings(lot).flatMap(([setting, value]) =>
    value === undefined ? [] : encodeSetting(setting, value),
  );
}

/** The AGV must just have started, and have had no order. Gives false if there were no settings to send. */
export async function sendSettings(
  brick: Pick<Brick, "read" | "write" | "now">,
  lot: Pick<Lot, "spacing" | "robots">,
  checksItself: boolean,
): Promise<boolean> {
  const settings = checksItself ? selfCheckSettings(lot) : calibrationSettings(lot.robots[0].calibration);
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
  return settings.some(([, value]) => value !== undefined);
}
