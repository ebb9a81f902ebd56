// The wanderers' wheels: left on B, and right on C.
import { type Motor, motor } from "rcxc/robot";

const wheels = [motor("B"), motor("C")];

/** A motor's speed is far from even in its power: 0 gives about a fifth of the top speed, and 1 two thirds. */
function turnAt(wheel: Motor, percent: number): void {
  const size = Math.abs(percent);
  const power = size < 45 ? 0 : size < 80 ? 1 : 7;
  if (percent < 0) wheel.reverse(power);
  else wheel.forward(power);
}

/** Takes the left and the right speed, in percent of the top speed. */
export function drive(speeds: readonly number[]): void {
  wheels.forEach((wheel, side) => {
    turnAt(wheel, speeds[side]);
  });
}
