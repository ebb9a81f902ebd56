// Looking for the line, when the robot may have left it.
import { waitUntil } from "rcxc/robot";
import { giveUp } from "./ending.js";
import { light, Side } from "./eyes.js";
import { DEGREE, odometer } from "./odometer.js";
import { motion, passTo, spin } from "./wheels.js";

const SWING = 30 * DEGREE;
/** Enough to outlast a hand that holds the robot for some seconds. */
const SWINGS = 10;

/** Spins the other way. The odometer goes on reading the angle from the heading that the robot had. */
function swingBack(): void {
  const turned = odometer.reading;
  spin(-motion.side);
  odometer.reading = -turned;
}

/** Swings from side to side until an eye meets the line. Otherwise it gives up. */
export function findLine(): void {
  odometer.reading = 0;
  for (let swings = 0; light.touch === Side.Neither; swings++) {
    if (swings === SWINGS) giveUp();
    swingBack();
    waitUntil(() => light.touch !== Side.Neither || odometer.reading > SWING);
  }
  // The leading eye meets a line that was lost, and steering brings that in. The trailing eye meets one that never was.
  if (light.touch === motion.side || odometer.reading <= 0) return;
  swingBack();
  passTo(0);
}
