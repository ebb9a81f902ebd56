// One order, from its turn to the next stop. If the crossing does not come, the robot goes back and tries once more.
import { int16 } from "rcxc/robot";
import { Action, IS_NUMBERED } from "rcxc/robot/agv";
import { bumper } from "./body.js";
import { reportDelay } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { DEGREE, LAG, MM, odometer } from "./odometer.js";
import { learnPace, pace, Trust } from "./pace.js";
import { Course, driveToCrossing, End, quarterRoad, road } from "./road.js";
import { backToCrossing, turn, turnRound } from "./turns.js";
import { drive, halt, motion, noteTouch, reverseBy } from "./wheels.js";

/** Any nearer to a crossing, the eyes would take the tape that crosses for their own line as they turn round. */
const ROOM_TO_TURN = 108 * MM;
/** From an obstacle, until the bumper's corners have room to swing. */
const BACK_OFF = 20 * MM;
/** It has come this far back by the time that it finds the bumper free. */
const PULL = 8 * MM;
const LONGEST_PULL = 300 * MM;

/** Gives what is left to do: the turn on the crossing that it has reversed to, or straight on if it has turned round. */
function faceBack(): Action {
  const away = odometer.reading + odometer.road - LAG;
  // A hand may hold it against the obstacle for a while.
  drive(false);
  while (bumper.pressed()) if (odometer.reading > LONGEST_PULL) giveUp();
  if (away < ROOM_TO_TURN) {
    backToCrossing(away - PULL);
    return Action.Back;
  }
  reverseBy(road.course === Course.FromBump ? BACK_OFF - PULL : 0);
  // Where a crossing has been missed, it may be right beside the robot.
  turnRound(road.course === Course.FromBump ? 125 * DEGREE : 138 * DEGREE);
  odometer.reading = int16(odometer.road + BACK_OFF - away);
  if (IS_NUMBERED && road.course === Course.AfterHold) {
    // The crossing may be up to a whole road ahead, so its time proves nothing.
    odometer.reading = 0;
    pace.trust = Trust.None;
  }
  return Action.Straight;
}

function beginRetreat(): void {
  if (road.course > Course.SecondLook) giveUp();
  halt();
  reportDelay();
  noteTouch();
  const touched = odometer.road + motion.silence;
  // After something dark, a numbered robot must not drive on, since that may have been the crossing.
  if (IS_NUMBERED && road.course !== Course.Onward) road.course = Course.Retreat;
  else road.course = touched < 145 * MM ? Course.RetreatFromHold : Course.Retreat;
  // If it was held on the last crossing, a whole road back lies another. So it does not look that far.
  if (touched < 25 * MM) odometer.reading = 25 * MM - (odometer.road >> 1);
}

function endRetreat(): void {
  // A crossing that has come so soon may be the one that was missed.
  if (road.course === Course.Retreat && road.centre < quarterRoad() - odometer.road) giveUp();
  road.course = Course.Retry;
  odometer.reading -= odometer.road;
}

/** True if it has come to a crossing, and false if it stands at an obstacle. */
export function travel(action: Action, hasBumped: boolean): boolean {
  road.course = hasBumped ? Course.FromBump : Course.Onward;
  while (true) {
    if (road.course !== Course.Onward) action = faceBack();
    turn(action);
    if (road.course === Course.FromBump && action === Action.Back) return true;
    const end = driveToCrossing();
    if (end === End.Bump) {
      halt();
      if (road.course >= Course.Retreat) giveUp();
      return false;
    }
    if (end === End.Overdue) beginRetreat();
    else if (IS_NUMBERED && road.course >= Course.AfterHold) return true;
    else if (road.course >= Course.Retreat) endRetreat();
    else {
      if (road.course <= Course.Retry) learnPace(road.centre);
      return true;
    }
  }
}
