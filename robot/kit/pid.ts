import { clamp } from "./clamp.js";

/** A controller's constants. The error is `target` less the reading. */
export interface PidOptions {
  /** The reading to keep to. By default 0. */
  readonly target?: number;
  /** The proportional gain: how much to correct for the error now. */
  readonly kp: number;
  /** The integral gain: how much for the sum of the errors of all updates. By default 0. */
  readonly ki?: number;
  /** The derivative gain: how much for the error's change since the last update. By default 0. */
  readonly kd?: number;
  /** The largest correction either way. The integral's part stops growing there too. By default 100. */
  readonly limit?: number;
}

/** Turns readings into corrections. It counts time in updates, so call it at a steady pace. */
export interface Pid {
  /** The correction for this reading, as a whole number. With positive gains, it is positive below the target. */
  update(reading: number): number;
  /** Forgets the earlier readings. */
  reset(): void;
}

/** A proportional, integral and derivative (PID) controller. A gain of 0 costs nothing. */
export function pid({ target = 0, kp, ki = 0, kd = 0, limit = 100 }: PidOptions): Pid {
  let sum = 0;
  let last = 0;
  let isFirst = true;
  return {
    update(reading) {
      const error = target - reading;
      let correction = kp * error;
      if (ki !== 0) {
        sum = clamp(sum + error, Math.ceil(limit / Math.abs(ki)));
        // A small gain would otherwise need finer fractions in the whole sum, which is slow.
        correction += Math.trunc(ki * sum);
      }
      if (kd !== 0) {
        if (isFirst) {
          last = error;
          isFirst = false;
        }
        correction += kd * (error - last);
        last = error;
      }
      return clamp(Math.trunc(correction), limit);
    },
    reset() {
      sum = 0;
      isFirst = true;
    },
  };
}
