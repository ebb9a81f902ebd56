// The ways in which the robot moves. Each goes on until the next, and keeps the odometer counting.
// A motor's power hardly changes its speed, so a fast robot slows down by driving and braking in turn.
import { type Motor, sleep, task, waitUntil } from "rcxc/robot";
import { bumper, leftWheel, rightWheel, wheels } from "./body.js";
import { giveUp } from "./ending.js";
import { light, Side } from "./eyes.js";
import { counting, isFast, MM, NEVER, odometer } from "./odometer.js";

/** About four turns on the spot, which outlasts a hand that holds the robot for some seconds. */
const LONGEST_SPIN = 1400 * MM;
/** Steering for longer than this is a swerve, as a mark beside the line causes. It can leave the line behind. */
const LONGEST_STEER = 22 * MM;
const CHECK_AFTER_SWERVE = 60 * MM;
/** A fast robot creeps from here to the crossing. */
const CREEP_FROM = -140 * MM;

export const motion = {
  /** The way that it spins. */
  side: Side.Left as Side,
  /** The reading at which steering will have been a swerve, if it has gone on since an eye last met the line. */
  swerveAt: 0,
  /** Minus the longest stretch of this road on which no eye met the line. A hand may have held the robot for so long. */
  silence: 0,
  /** The reading at which the robot has to make sure that it is still on the line. */
  checkAt: NEVER,
};

/** An eye that meets the line shows that the robot is on it, and moving. Each step works in place, to spare a variable. */
export function noteTouch(): void {
  motion.swerveAt -= odometer.reading;
  if (motion.swerveAt < motion.silence) motion.silence = motion.swerveAt;
  motion.swerveAt = odometer.reading;
  motion.swerveAt += LONGEST_STEER;
}

export function forgetSilence(): void {
  motion.swerveAt = odometer.reading;
  motion.silence = 0;
}

const mustCreep = (): boolean => odometer.reading > CREEP_FROM && isFast();

/** One pause and one push, which goes as far as three counts at full speed do, or one while it steers. */
function creep(): void {
  odometer.rate = 0;
  wheels.brake();
  if (light.touch === Side.Neither) {
    odometer.reading += odometer.speed;
    odometer.reading += odometer.speed;
    wheels.forward();
  } else {
    noteTouch();
    sleep(20);
    (light.touch === Side.Left ? rightWheel : leftWheel).forward();
  }
  odometer.reading += odometer.speed;
}

/** Holds the wheel on the side that touches the line, until the line is between the eyes again. */
function steer(): void {
  (light.touch === Side.Left ? leftWheel : rightWheel).brake();
  odometer.rate = Math.trunc(odometer.rate / 2);
  noteTouch();
  waitUntil(() => light.touch === Side.Neither);
  if (odometer.reading <= motion.swerveAt || motion.checkAt !== NEVER) return;
  // The main task reads this meanwhile, so it comes down to its value from above.
  motion.checkAt = 1000 * MM;
  motion.checkAt += odometer.reading;
  motion.checkAt -= 1000 * MM - CHECK_AFTER_SWERVE;
}

const steering = task(() => {
  while (true) {
    while (mustCreep()) creep();
    wheels.forward();
    odometer.rate = odometer.speed;
    waitUntil(() => light.touch !== Side.Neither || mustCreep());
    if (light.touch !== Side.Neither) steer();
  }
});

function spinOn(innerWheel: Motor, outerWheel: Motor): void {
  innerWheel.reverse();
  outerWheel.forward();
  if (!isFast()) {
    waitUntil(() => bumper.pressed() || odometer.reading > LONGEST_SPIN);
    return;
  }
  // A wait of 0 takes one round. The wheels stop as far apart as they started, or the axle would wander.
  for (const _ of [1, 2, 3]) sleep(0);
  innerWheel.brake();
  sleep(0);
  outerWheel.brake();
}

const spinning = task(() => {
  while (odometer.reading < LONGEST_SPIN) {
    if (motion.side === Side.Left) spinOn(leftWheel, rightWheel);
    else spinOn(rightWheel, leftWheel);
    if (!bumper.pressed()) continue;
    // A car near the crossing has caught the bumper's corner. A little further back there is room.
    counting.stop();
    wheels.reverse();
    sleep(80);
    if (bumper.pressed()) sleep(120);
    if (bumper.pressed()) break;
    counting.start();
  }
  giveUp();
});

export function halt(): void {
  steering.stop();
  spinning.stop();
  wheels.brake();
  odometer.rate = 0;
  counting.start();
}

export function followLine(): void {
  spinning.stop();
  steering.start();
  counting.start();
}

/** The odometer starts again from 0, and counts in `DEGREE`. */
export function spin(side: Side): void {
  steering.stop();
  motion.side = side;
  spinning.start();
  odometer.reading = 0;
  odometer.rate = odometer.spinRate;
}

/** Straight and blind, from a halt. The odometer starts again from 0. */
export function drive(isForward: boolean): void {
  odometer.reading = 0;
  odometer.rate = odometer.speed;
  if (isForward) wheels.forward();
  else wheels.reverse();
}

export function passTo(reading: number): void {
  waitUntil(() => odometer.reading >= reading);
}

export function reverseBy(distance: number): void {
  halt();
  drive(false);
  passTo(distance);
}
