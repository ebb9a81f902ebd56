// Driving one road, and judging where it ends. A crossing is dark for as long as tape is wide, and comes when it is due.
import { waitUntil } from "rcxc/robot";
import { bumper } from "./body.js";
import { reportDelay } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { acceptFloor, bothAreOver, light } from "./eyes.js";
import { isFast, LAG, MM, NEVER, odometer } from "./odometer.js";
import { isPaceKnown } from "./pace.js";
import { findLine } from "./search.js";
import { followLine, forgetSilence, halt, motion, noteTouch, reverseBy } from "./wheels.js";

export enum End {
  Crossing,
  Bump,
  /** No crossing has come within a road and a quarter. */
  Overdue,
}

/** Why the robot is on this road. Each is further from the usual than the last. */
export enum Course {
  Onward,
  /** Something wide and dark may have hidden the crossing, so it will back up and look again. */
  Masked,
  SecondLook,
  /** It has been back to the last crossing. */
  Retry,
  FromBump,
  /** It is going back to the last crossing, because the next was overdue. */
  Retreat,
  /** The same, after a silence so long that a hand may have held it close to that crossing. */
  RetreatFromHold,
  /** In turning round, a numbered robot has found that it was held. So it has missed nothing, and drives on. */
  AfterHold,
}

const EYES_AHEAD = 60 * MM;
const NARROWEST_TAPE = 12 * MM;
const SUSPECT_SILENCE = 300 * MM;
const WIDEST_TAPE = 35 * MM;
/** Any nearer to a crossing, a search could find the tape that crosses. */
const LAST_CHECK = -170 * MM;
const SECOND_LOOK = 120 * MM;
/** The dark has ended only this far under the limit, or a shadow about as dark as that would flicker like tape. */
const HYSTERESIS = 10;

export const road = {
  course: Course.Onward as Course,
  /** The reading at which the axle is over the likeliest crossing so far. */
  centre: NEVER,
};

export const quarterRoad = (): number => odometer.road >> 2;

/** What stays dark for longer than tape is wide is a mark or a shadow, and becomes the floor. */
function passDark(from: number): void {
  const level = light.limit - HYSTERESIS;
  while (bothAreOver(level)) {
    if (odometer.reading - from <= WIDEST_TAPE) continue;
    acceptFloor();
    return;
  }
}

/** Both eyes have turned dark. True if that is beyond doubt the crossing. */
function judgeDark(): boolean {
  let centre = odometer.reading;
  passDark(centre);
  const width = odometer.reading - centre;
  centre += Math.trunc(width / 2) + EYES_AHEAD;
  // A robot that has left the line touches nothing for a long way, and then meets the tape that crosses aslant.
  if (width < NARROWEST_TAPE && motion.silence < -SUSPECT_SILENCE && road.course < Course.SecondLook) {
    road.course = Course.Masked;
    motion.checkAt = odometer.reading;
    return false;
  }
  const isOnTime = motion.checkAt === NEVER && centre > (isPaceKnown() ? -30 * MM : -50 * MM);
  if (width <= WIDEST_TAPE && (isOnTime || road.course >= Course.Retreat)) {
    road.centre = centre;
    return true;
  }
  // Whatever it was may have drawn the robot off the line.
  motion.checkAt = centre - 20 * MM;
  if (width > WIDEST_TAPE && road.course < Course.SecondLook) {
    if (centre > -quarterRoad()) road.course = Course.Masked;
  } else if (centre > (isPaceKnown() ? -70 * MM : -quarterRoad()) && (width <= WIDEST_TAPE || road.centre === NEVER))
    road.centre = centre;
  return false;
}

function checkLine(): void {
  halt();
  let reading = odometer.reading;
  reportDelay();
  motion.checkAt = NEVER;
  findLine();
  if (road.centre === NEVER && road.course === Course.Masked) {
    road.course = Course.SecondLook;
    reverseBy(SECOND_LOOK);
    reading -= SECOND_LOOK;
    motion.swerveAt = reading;
    motion.silence = 0;
    motion.checkAt = reading;
  }
  odometer.reading = reading;
  followLine();
}

/** After a crossing that came early, the robot drives on to see whether a likelier one follows. */
function furthestReading(): number {
  if (isFast() && odometer.reading < LAST_CHECK) return LAST_CHECK;
  if (road.centre === NEVER) return isPaceKnown() || isFast() ? quarterRoad() : odometer.road >> 3;
  return road.centre > -30 * MM ? road.centre : Math.min(road.centre + 120 * MM, 30 * MM);
}

/** False if the bumper or the odometer has stopped it first. */
function driveUntilDark(furthest: number): boolean {
  while (!bothAreOver(light.limit))
    if (bumper.pressed() || odometer.reading >= furthest || odometer.reading >= motion.checkAt) return false;
  return true;
}

/** The odometer reads the distance from the last crossing, and at the next one it reads that from the next. */
export function driveToCrossing(): End {
  odometer.reading -= odometer.road;
  followLine();
  forgetSilence();
  if (motion.checkAt !== NEVER) motion.checkAt -= odometer.road;
  road.centre = NEVER;
  while (true) {
    const furthest = furthestReading();
    if (driveUntilDark(furthest)) {
      if (judgeDark()) break;
    } else if (bumper.pressed()) {
      // A car can stand just beyond the crossing. If that has not been seen, it is not known on which road.
      if (odometer.reading + 25 * MM > road.centre) break;
      if (odometer.reading > -40 * MM) giveUp();
      return End.Bump;
    } else if (odometer.reading >= motion.checkAt) checkLine();
    else if (furthest === LAST_CHECK) {
      // A fast robot weaves. If it has met no edge on this road, it has probably lost the line.
      if (motion.silence === 0) motion.checkAt = LAST_CHECK;
    } else if (odometer.reading >= furthest) {
      if (road.centre === NEVER) return End.Overdue;
      break;
    }
  }
  noteTouch();
  motion.checkAt = NEVER;
  road.centre -= LAG;
  odometer.reading -= road.centre;
  return End.Crossing;
}

/** Brings the axle over the crossing, or so nearly that it is there by the time of the next move. */
export function reachCentre(): void {
  // The slower a firmware's rounds, the sooner that move has to be begun. A robot that creeps has more time.
  const soonEnough = isFast() ? -10 * MM : odometer.fast * -MM;
  waitUntil(() => odometer.reading >= soonEnough || bumper.pressed());
  if (odometer.reading < -35 * MM) giveUp();
  if (odometer.reading <= 5 * MM) return;
  reverseBy(odometer.reading);
  halt();
  odometer.reading = 0;
}
