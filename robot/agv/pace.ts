// How the robot learns its speed: roughly before it sets out, and then from each road.
import { int16, sleep, waitUntil } from "rcxc/robot";
import { leftEye, rightEye } from "./body.js";
import { isDelayed, startsStraight } from "./dialogue.js";
import { giveUp } from "./ending.js";
import { acceptFloor, light, Side } from "./eyes.js";
import { DEGREE, isFast, LONGEST_ROAD_CM, MM, odometer, setSpeed } from "./odometer.js";
import { followLine, halt, motion, passTo, spin } from "./wheels.js";

/** What each count adds while the robot has no idea of its speed. */
const TRIAL_SPEED = 12;
/** From one eye leaving the line until the other meets it. */
const GAP = 20 * DEGREE;
/** A swing that takes fewer counts or more was spoilt by a change of light, or by a hand. */
const SHORTEST_SWING = 5 * TRIAL_SPEED;
const LONGEST_SWING = 150 * TRIAL_SPEED;
const CLOSE_ENOUGH = 15 * MM;

/** How well the last roads have confirmed the speed, and with it the robot's place. */
export enum Trust {
  None,
  OneRoad,
  /** Two roads in a row, and the second with no delay. */
  Full,
}

export const pace = { trust: Trust.None as Trust };
export const isPaceKnown = (): boolean => pace.trust !== Trust.None;

const isOnLeft = (): boolean => light.touch === Side.Left;

/** With the line under the right eye, swings until it is under the left. Single readings time that more finely than `touch`. */
function timeSwing(): number {
  spin(Side.Right);
  const leftLimit = light.limit + light.leftBias;
  // A fast robot's eye overshoots the tape, and has to come back to it.
  sleep(40);
  waitUntil(() => rightEye.raw() > light.limit || isOnLeft());
  waitUntil(() => rightEye.raw() < light.limit || isOnLeft());
  odometer.reading = 0;
  waitUntil(() => leftEye.raw() > leftLimit || isOnLeft());
  return odometer.reading;
}

/** A calibration is finer than the swing, but batteries and gears may have changed since. A fast swing is coarse. */
function likelierSpeed(calibrated: number, swung: number): number {
  if (calibrated === 0) return swung;
  const doubt = Math.trunc(swung / (calibrated < odometer.fast ? 10 : 4));
  if (calibrated <= swung) return Math.max(calibrated, swung - doubt);
  // A change of light can spoil the swing, and a robot that thinks itself far too slow would drive on and on.
  return Math.max(Math.min(calibrated, swung + doubt), calibrated - (calibrated >> 3));
}

/** Swings the eyes from one edge of the line to the other, and times that. */
export function guessPace(): void {
  spin(Side.Left);
  if (odometer.roadCm > LONGEST_ROAD_CM) giveUp();
  const given = odometer.speed;
  setSpeed(TRIAL_SPEED);
  odometer.rate = odometer.spinRate;
  waitUntil(() => light.touch !== Side.Neither);
  const untilLeftEye = light.touch * odometer.reading;
  let swing = 0;
  while (true) {
    waitUntil(() => light.touch === Side.Right);
    swing = timeSwing();
    spin(Side.Left);
    if (swing > SHORTEST_SWING && swing < LONGEST_SWING && rightEye.raw() < light.limit) break;
    acceptFloor();
  }
  // The wheels were still gathering speed, which has taken about one count.
  setSpeed(likelierSpeed(given, Math.trunc((TRIAL_SPEED * (GAP + 8)) / (swing - TRIAL_SPEED))));
  if (isFast()) {
    passTo((swing >> 1) + 11 * TRIAL_SPEED);
    halt();
  }
  // If the left eye came first, and late, the line ahead is worn away and this is the one to the left.
  if (untilLeftEye > 2 * swing) {
    spin(Side.Right);
    passTo(90 * DEGREE);
    motion.checkAt = 90 * MM;
  }
  if (startsStraight()) followLine();
  else halt();
  odometer.reading = 0;
  odometer.road = odometer.roadCm * 10 * MM;
}

/** `late` is how much longer than expected a road has taken. Half is believed, since the road may have been crooked. */
export function learnPace(late: number): void {
  const error = Math.abs(late);
  if (error > odometer.road >> 3) pace.trust = Trust.None;
  else pace.trust = isPaceKnown() && !isDelayed() ? Trust.Full : Trust.OneRoad;
  // The crossing is only a moment away, so the sums are spared where they would change little.
  if (error <= CLOSE_ENOUGH || error > odometer.road >> 2) return;
  const counts = int16(int16(odometer.road + Math.trunc(late / 2)) / odometer.speed);
  setSpeed(int16(int16(odometer.roadCm * 10 * MM + (counts >> 1)) / counts));
  // The speed is a small whole number, so the road keeps what rounding has lost.
  odometer.road = int16(counts * odometer.speed);
}
