// A 5-25-2 network that has learnt the rule of avoid-five.ts.
// The weights are made by: rcxc train --rule 5 -o avoid-five-weights.json
import { networkFrom, type Readings, type WheelSpeeds } from "rcxc/host";
import { withPivot } from "../robot/avoid-pivot.js";
import weights from "./avoid-five-weights.json" with { type: "json" };

/** In mm/s. */
const TOP_SPEED = 120;
const wheelSpeeds = networkFrom(weights);

export default function ({ ranges }: Readings): WheelSpeeds {
  const [left, right] = withPivot(wheelSpeeds(ranges)).map((percent) => (TOP_SPEED * percent) / 100);
  return { left, right };
}
