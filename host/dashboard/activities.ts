// What a session does while a robot's motion depends on it.
import { STOPPING } from "./protocol.js";

export const DRIVING = "Driving";
export const CALIBRATING = "Calibrating";
export const FREE_DRIVING = "Driving by hand";
export const TAKING_OVER = "Taking over";

export function isSteering(activity: string | undefined): boolean {
  return [DRIVING, CALIBRATING, FREE_DRIVING, TAKING_OVER, STOPPING].includes(activity ?? "");
}
