// Making sure of the goal. A mark or a shadow can pass for a crossing from ahead, but it has no arms.
import { waitUntil } from "rcxc/robot";
import { Action } from "rcxc/robot/agv";
import { bumper } from "./body.js";
import { hasSetOff, reportDelay } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { bothAreOver, bothAreUnder, light } from "./eyes.js";
import { MM, NEVER, odometer } from "./odometer.js";
import { pace } from "./pace.js";
import { turn } from "./turns.js";
import { followLine, motion, passTo } from "./wheels.js";

/** How far on the true crossing may lie, if a mark has come before it. */
const FURTHEST = 130 * MM;
/** From the eyes meeting the tape until the axle is nearly over it. */
const TO_CENTRE = 57 * MM;

export const isInDoubt = (): boolean => pace.proofs < 2 && hasSetOff();

/** Turns left and back, and if that has found no arm, right and back. */
function findsArm(): boolean {
  let isFound = false;
  for (let step = 0; step < 4; step++) {
    turn(step === 0 || step === 3 ? Action.Left : Action.Right);
    if (isFound) break;
    if ((step & 1) === 1) continue;
    // An eye that has met the edge of a shadow stays dark.
    waitUntil(() => light.touch !== motion.side);
    isFound = motion.checkAt === NEVER && bothAreUnder(light.limit);
  }
  return isFound;
}

/** Ends on a crossing that has an arm, here or a little further on. Otherwise it gives up. */
export function proveCrossing(): void {
  reportDelay();
  for (let isFirst = true; !findsArm(); isFirst = false) {
    if (!isFirst) giveUp();
    followLine();
    while (!bothAreOver(light.limit)) if (bumper.pressed() || odometer.reading > FURTHEST) giveUp();
    odometer.reading = 0;
    passTo(TO_CENTRE);
  }
}
