// Puts the cars on their roads and takes them away, on schedule.

import type { Box, Point } from "../../geometry/plane.js";
import { type Shape, touches } from "../../geometry/shapes.js";
import type { Stay } from "../../world/cars.js";
import { FOR_EVER, nextOccurrence } from "../../world/closures.js";

export interface ScheduledCar extends Box {
  readonly stay: Stay;
}

export interface Car extends ScheduledCar {
  isPresent: boolean;
}

/** A car does not come down on a robot, nor where it would stop one from turning round. It waits until the axle is this far. */
const CLEARANCE_MM = 165;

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

  advanceTo(nowMs: number, robots: readonly { readonly pose: Point }[]): void {
    if (nowMs < this.nextChangeMs) return;
    this.nextChangeMs = FOR_EVER;
    for (const car of this.cars) {
      const { fromMs = FOR_EVER, untilMs = FOR_EVER } = nextOccurrence(car.stay, nowMs) ?? {};
      const isDue = fromMs <= nowMs;
      car.isPresent =
        isDue &&
        (car.isPresent || robots.every(({ pose }) => Math.hypot(pose.x - car.x, pose.y - car.y) > CLEARANCE_MM));
      this.nextChangeMs = Math.min(this.nextChangeMs, car.isPresent ? untilMs : fromMs);
    }
  }
}
