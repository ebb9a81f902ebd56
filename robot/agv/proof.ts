// Making sure of a goal that is in doubt. A mark or a shadow can pass for a crossing from ahead, but it has no arms.
import { waitUntil } from "rcxc/robot";
import { Action } from "rcxc/robot/agv";
import { bumper } from "./body.js";
import { hasSetOff, reportDelay } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { bothAreOver, bothAreUnder, light } from "./eyes.js";
import { MM, NEVER, odometer } from "./odometer.js";
import { pace, Trust } from "./pace.js";
import { turn } from "./turns.js";
import { followLine, motion, passTo } from "./wheels.js";

/** How far on the true crossing may lie, if a mark has come before it. */
const FURTHEST = 130 * MM;
/** From the eyes meeting the tape until the axle is nearly over it. */
const TO_CENTRE = 57 * MM;
/** Left and back, and then right and back. */
const TURNS = 4;

export const isInDoubt = (): boolean => pace.trust < Trust.Full && hasSetOff();

/** The turn has ended on tape. An eye that has met the edge of a shadow would stay dark. */
function isOnArm(): boolean {
  waitUntil(() => light.touch !== motion.side);
  return motion.checkAt === NEVER && bothAreUnder(light.limit);
}

function driveOnToTape(): void {
  followLine();
  while (!bothAreOver(light.limit)) if (bumper.pressed() || odometer.reading > FURTHEST) giveUp();
  odometer.reading = 0;
  passTo(TO_CENTRE);
}

/** Ends facing as it did, on a crossing that has an arm, here or a little further on. Otherwise it gives up. */
export function proveCrossing(): void {
  reportDelay();
  for (let turns = 1; ; turns++) {
    turn((turns & 2) === 0 ? Action.Left : Action.Right);
    if (pace.trust === Trust.Full) return;
    if (turns === 2 * TURNS) giveUp();
    if (turns === TURNS) driveOnToTape();
    else if ((turns & 1) === 1 && isOnArm()) pace.trust = Trust.Full;
  }
}
