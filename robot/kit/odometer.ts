// Moves that are measured by rotation sensors.
import { type Input, int16, rotationSensor } from "rcxc/robot";
import type { Wheels } from "./wheels.js";

/** A rotation sensor on each wheel. Both count up as the robot goes forward. */
export interface RotationOptions {
  /** The input of the left wheel's sensor. */
  readonly left: Input;
  /** The input of the right wheel's sensor. */
  readonly right: Input;
  /** In millimetres. If a sensor turns three times for each turn of its wheel, give a third of the diameter. */
  readonly wheelDiameter: number;
}

const TICKS_PER_TURN = 16;
/** A tick is coarse, so distances are added up in this many parts of one. */
const PARTS = 16;
/** A wheel that is within this many ticks of its goal has not been driven since it got there. */
const SLIP = 2;
/** Over the last of a move, a wheel slows down to this many mm/s, so as not to overshoot. */
const LANDING_SPEED = 40;
const LANDING_MILLIMETRES = 20;

interface Odometer {
  /** Moves the goal on. What the last move missed is made up, so that errors do not add up. */
  advance(parts: number): void;
  /** Negative if the goal is behind. */
  ticksToGo(): number;
}

function odometer(input: Input): Odometer {
  const sensor = rotationSensor(input);
  let goal = 0;
  let spareParts = 0;
  const ticksToGo = (): number => int16(goal - sensor.ticks());
  return {
    advance(parts) {
      if (Math.abs(ticksToGo()) > SLIP) goal = sensor.ticks();
      const total = parts + spareParts + PARTS / 2;
      goal = int16(goal + Math.floor(total / PARTS));
      spareParts = (total & (PARTS - 1)) - PARTS / 2;
    },
    ticksToGo,
  };
}

/** Gives a function that makes one of the drive base's moves, and returns with the wheels still to be braked. */
export function rollingByRotation(
  wheels: Wheels,
  { left, right, wheelDiameter }: RotationOptions,
): (amount: number, unit: number, leftWay: number, speed: number) => void {
  const ticksPerMillimetre = TICKS_PER_TURN / (Math.PI * wheelDiameter);
  const landingTicks = Math.ceil(LANDING_MILLIMETRES * ticksPerMillimetre);
  const leftOdometer = odometer(left);
  const rightOdometer = odometer(right);

  function pace(toGo: number, otherToGo: number, speed: number): number {
    if (toGo <= 0) return 0;
    if (toGo <= landingTicks) return Math.min(speed, LANDING_SPEED);
    // The wheel that is ahead eases off, which keeps the robot straight.
    return otherToGo - toGo > 1 ? speed >> 1 : speed;
  }

  return (amount, unit, leftWay, speed) => {
    const parts = Math.trunc(amount * (unit * ticksPerMillimetre * PARTS));
    const way = amount < 0 ? -1 : 1;
    leftOdometer.advance(parts * leftWay);
    rightOdometer.advance(parts);
    while (true) {
      const leftToGo = int16(leftOdometer.ticksToGo() * way * leftWay);
      const rightToGo = int16(rightOdometer.ticksToGo() * way);
      if (leftToGo <= 0 && rightToGo <= 0) return;
      wheels.setSpeeds(pace(leftToGo, rightToGo, speed) * way * leftWay, pace(rightToGo, leftToGo, speed) * way);
    }
  };
}
