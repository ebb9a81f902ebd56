// The rule of robot/avoid.ts, with five range sensors.
import type { Readings, WheelSpeeds } from "rcxc/host";
import { withPivot } from "../robot/avoid-pivot.js";
import { wheelSpeeds } from "../robot/avoid-rule.js";

/** In mm/s. */
const TOP_SPEED = 120;

export default function ({ ranges }: Readings): WheelSpeeds {
  const [left, right] = withPivot(wheelSpeeds(ranges)).map((percent) => (TOP_SPEED * percent) / 100);
  return { left, right };
}
