// The two light sensors. Tape is a step above the floor's level, whatever that is here and now.
import { task, waitUntil } from "rcxc/robot";
import { leftEye, rightEye } from "./body.js";

/** Which eye, or which way to turn. Negating one gives the other. */
export enum Side {
  Right = -1,
  Neither,
  Left,
}

/** How much higher the tape reads than the floor, unless the lot has a calibration. */
const CONTRAST = 100;
/** An eye has left the tape only this far under the step, so that noise does not count as a new edge. */
const HYSTERESIS = 8;
/** A robot that creeps over the edge of such faint tape would soon take it for floor. */
const FAINT_STEP = 35;
const DARKEST = 1023;

/** A little under half, so that faded tape still counts. */
export const stepFor = (contrast: number): number => Math.trunc((contrast * 9) / 20);

/** In raw units, in which darker is higher. */
export const light = {
  /** How much darker than the floor counts as tape. */
  step: stepFor(CONTRAST),
  /** How much higher the left eye reads than the right one. */
  leftBias: 0,
  /** The floor's level and a step. */
  limit: DARKEST,
  /** The eye that the line is under. */
  touch: Side.Neither as Side,
};

const left = (): number => leftEye.raw() - light.leftBias;
const right = (): number => rightEye.raw();
/** A shadow or a glare falls on both eyes alike, and leaves this as it is. */
const leftOverRight = (): number => leftEye.raw() - right() - light.leftBias;

const watchingLine = task(() => {
  while (true) {
    let difference = 0;
    do difference = leftOverRight();
    while (Math.abs(difference) <= light.step);
    light.touch = Math.sign(difference);
    waitUntil(() => leftOverRight() * light.touch + HYSTERESIS <= light.step);
    light.touch = Side.Neither;
  }
});

/** The limit falls with the floor at once. It rises slowly and never in the dark, or it would climb on to the tape. */
const followingFloor = task(() => {
  while (true) {
    // The line is under one eye at most, so the paler of the two sees the floor.
    let level = left();
    if (right() < level) level = right();
    if (level > light.limit) continue;
    level += light.step;
    if (level < light.limit) light.limit = level;
    else if (light.step > FAINT_STEP) light.limit += 2;
    else if (light.touch === Side.Neither) light.limit += 1;
  }
});

export function openEyes(): void {
  watchingLine.start();
  followingFloor.start();
}

export const bothAreOver = (level: number): boolean => right() > level && left() > level;
export const bothAreUnder = (level: number): boolean => right() < level && left() < level;

/** Takes whatever the eyes see now for the floor. */
export function acceptFloor(): void {
  light.limit = DARKEST;
}
