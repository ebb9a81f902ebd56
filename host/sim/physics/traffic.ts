// Puts the cars on their roads and takes them away, on schedule.

import type { Box, Point } from "../../geometry/plane.js";
import { type Chassis, type Shape, touches, turningRadiusOf } from "../../geometry/shapes.js";
import type { Stay } from "../../world/cars.js";
import { FOR_EVER, nextOccurrence } from "../../world/closures.js";

export interface ScheduledCar extends Box {
  readonly stay: Stay;
}

export interface Car extends ScheduledCar {
  isPresent: boolean;
}

/** A car does not come down on a robot, nor where it would stop one from turning round. It waits until the axle is this far. */
const CLEARANCE_MM = { least: 165, beyondTurn: 65 } as const;

interface Nearby {
  readonly pose: Point;
  readonly body: { readonly chassis: Chassis };
}

function isClearOf({ x, y }: Point, { pose, body }: Nearby): boolean {
  const clearance = Math.max(CLEARANCE_MM.least, turningRadiusOf(body.chassis) + CLEARANCE_MM.beyondTurn);
  return Math.hypot(pose.x - x, pose.y - y) > clearance;
}

export class Traffic {
  readonly cars: readonly Car[];
  private nextChangeMs: number = 0;

  /** `bodies` are the robots as they start. */
  constructor(scheduled: readonly ScheduledCar[], bodies: readonly Shape[] = []) {
    this.cars = scheduled.map((car) => ({ ...car, isPresent: false }));
    this.advanceTo(0, []);
    // A robot could never move from under a car, so that car comes late. One that is merely near is there at once.
    for (const car of this.cars) if (bodies.some((body) => touches(body, car))) car.isPresent = false;
    this.nextChangeMs = 0;
  }

  advanceTo(nowMs: number, robots: readonly Nearby[]): void {
    if (nowMs < this.nextChangeMs) return;
    this.nextChangeMs = FOR_EVER;
    for (const car of this.cars) {
      const { fromMs = FOR_EVER, untilMs = FOR_EVER } = nextOccurrence(car.stay, nowMs) ?? {};
      const isDue = fromMs <= nowMs;
      car.isPresent = isDue && (car.isPresent || robots.every((robot) => isClearOf(car, robot)));
      this.nextChangeMs = Math.min(this.nextChangeMs, car.isPresent ? untilMs : fromMs);
    }
  }
}
