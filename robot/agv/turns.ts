// Spinning from one line to the next. How long that takes tells which line it is.
// The eyes are 37 degrees apart. In a quarter turn, the trailing one meets the old line after 10, and the leading one the new after 63.
import { int16, waitUntil } from "rcxc/robot";
import { Action, IS_NUMBERED } from "rcxc/robot/agv";
import { reportDelay } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { bothAreOver, light, Side } from "./eyes.js";
import { DEGREE, LAG, MM, NEVER, odometer } from "./odometer.js";
import { Course, road } from "./road.js";
import { drive, halt, motion, passTo, reverseBy, spin } from "./wheels.js";

/** The new line comes no sooner than this, so what the leading eye meets before is a mark. */
const SOONEST = 40 * DEGREE;
/** Beyond this, a line may have been missed, and beyond the next one surely has. */
const LATE = 105 * DEGREE;
const TOO_LATE = 120 * DEGREE;
/** With the axle off the middle, one quarter of a half turn is as much longer as the other is shorter. */
const LATE_HALF = 192 * DEGREE;
/** From the leading eye meeting a line until that is between the eyes. The next move takes a few degrees to begin. */
const TO_CENTRE = 25 * DEGREE;
const MOST_SPINS = 7;
/** The trailing eye usually leaves the old line at the first of these, and by the second unless the robot is held. */
const OFF_OLD_LINE = 35 * DEGREE;
const HELD = 65 * DEGREE;
/** Any later, the leading eye may have met the line behind, and not the tape that crosses. */
const LATEST_ARM = 120 * DEGREE;

/** Reverses until the eyes are on the tape of the crossing, from `away` beyond it, and then puts the axle over it. */
export function backToCrossing(away: number): void {
  reportDelay();
  reverseBy(away + LAG);
  odometer.reading = 0;
  while (!bothAreOver(light.limit)) if (odometer.reading > 110 * MM) giveUp();
  drive(true);
  // This is at full speed, so the overshoot that it makes up for grows with that.
  passTo(int16(45 * MM + 13 * odometer.speed));
  halt();
}

/** Spins on until the next line is between the eyes. Gives the angle at which the leading eye met it. */
function finishSpin(): number {
  waitUntil(() => light.touch === motion.side);
  const met = odometer.reading;
  // This is the lag, which grows with the length of a round.
  odometer.reading = 15 * odometer.fast;
  passTo(TO_CENTRE);
  return met;
}

/** False if the robot was held as the spin began. It has then lost the middle of the crossing. */
function beginSpin(): boolean {
  spin(motion.side);
  odometer.reading = -LAG;
  waitUntil(() => light.touch !== motion.side);
  waitUntil(() => light.touch === -motion.side || (light.touch === motion.side && odometer.reading > SOONEST));
  // The leading eye comes first where the old line is worn away.
  if (light.touch === motion.side) {
    // If it is late as well, nothing tells which line it has met.
    if (odometer.reading > 90 * DEGREE) giveUp();
    return true;
  }
  if (odometer.reading > 45 * DEGREE) return false;
  odometer.reading = 15 * DEGREE;
  passTo(SOONEST);
  return true;
}

/** A quarter that takes too long is spun back. Either a hand had held the robot, or an arm of the crossing is missing. */
export function turn(action: Action): void {
  if (action === Action.Straight) return;
  // The sign is the side. One variable holds both, since firmware 0309 has few.
  let quarters = action === Action.Back ? 2 : action === Action.Left ? Side.Left : Side.Right;
  let late = LATE;
  motion.side = Math.sign(quarters);
  for (let spins = 0; quarters !== 0; spins++) {
    if (spins === MOST_SPINS) giveUp();
    motion.checkAt = NEVER;
    if (!beginSpin()) {
      spin(-motion.side);
      passTo(10 * DEGREE + LAG);
      motion.side = -motion.side;
      backToCrossing(0);
      continue;
    }
    const met = finishSpin();
    if (motion.side * quarters > 0) {
      if (met <= late) {
        quarters -= motion.side;
        late = LATE_HALF - met;
      } else {
        reportDelay();
        motion.side = -motion.side;
      }
      continue;
    }
    motion.side = -motion.side;
    if (met <= TOO_LATE) continue;
    if (met > 200 * DEGREE) giveUp();
    // The way back was two quarters as well, so half of it is the one that has no arm.
    spin(motion.side);
    passTo((met + TO_CENTRE) >> 1);
    motion.checkAt = 90 * MM;
    quarters -= motion.side;
  }
  odometer.reading = 0;
}

const isUnder = (eye: Side): boolean => light.touch === eye;
const mayHaveBeenHeld = (): boolean => road.course === Course.RetreatFromHold;

/**
 * Watches a spin to the left. After a long silence, a hand has held the robot if the trailing eye is late on the old line,
 * or if tape crosses beside it. Otherwise a late eye only sets the angle right.
 */
function showsHold(): boolean {
  waitUntil(() => light.touch !== Side.Neither);
  // It has left the line, or is held with an eye flickering on its edge.
  if (isUnder(Side.Left) && road.course >= Course.Retreat) giveUp();
  do {
    if (isUnder(Side.Right) && odometer.reading > HELD) {
      if (mayHaveBeenHeld()) return true;
      odometer.reading = OFF_OLD_LINE;
    }
    if (isUnder(Side.Left)) return mayHaveBeenHeld();
  } while (odometer.reading <= LATEST_ARM);
  return false;
}

function faceOnAgain(): void {
  spin(Side.Right);
  waitUntil(() => light.touch === Side.Right);
  waitUntil(() => light.touch !== Side.Right);
  motion.checkAt = NEVER;
  road.course = Course.AfterHold;
}

/** On a road, the next line is the same one, behind. Any other means that a crossing is near, and the way is in doubt. */
export function turnRound(soonest: number): void {
  spin(Side.Left);
  waitUntil(() => light.touch !== Side.Left);
  odometer.reading = 0;
  // A spin that is timed wrongly takes the tape that crosses for the way back, and another robot may be there.
  if (IS_NUMBERED && showsHold()) {
    faceOnAgain();
    return;
  }
  passTo(65 * DEGREE);
  while (odometer.reading < soonest) if (light.touch === Side.Left) giveUp();
  finishSpin();
  motion.checkAt = NEVER;
}
