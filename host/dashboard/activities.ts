// The activities of a session that others tell apart.
import { STOPPING } from "./protocol.js";

export const DRIVING = "Driving";
export const CALIBRATING = "Calibrating";
export const FREE_DRIVING = "Driving by hand";
export const TAKING_OVER = "Taking over";
export const DOWNLOADING = "Downloading";

/** Whether the robot's motion depends on the session just now. */
export function isSteering(activity: string | undefined): boolean {
  return [DRIVING, CALIBRATING, FREE_DRIVING, TAKING_OVER, STOPPING].includes(activity ?? "");
}
