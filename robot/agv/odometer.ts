// The robot has no rotation sensors, so it measures distance by how long its wheels have been driven.
// Firmware 0309's timers are too coarse for that, so a task counts the firmware's rounds.
import { int16, sleep, task } from "rcxc/robot";
import { LONGEST_ROAD, USUAL_MM } from "./units.js";

/** The odometer's units in a millimetre. With fewer, it measures longer roads, and less finely. */
export const MM = USUAL_MM;
/** A wheel of the reference robot rolls nearly a millimetre for each degree of a spin. */
export const DEGREE = Math.trunc((MM * 24) / 25);
/** The reading is this far ahead of the eyes, as the wheels lag behind their motors and the program behind its eyes. */
export const LAG = 11 * MM;
export const LONGEST_ROAD_CM = Math.trunc(LONGEST_ROAD / (10 * MM));
/** A reading that is never reached. */
export const NEVER = 32767;
const REFERENCE_TRACK_MM = 110;
/** A fast robot spins at a little under half of its speed. */
const FAST_SPIN = 52;

export const odometer = {
  /** Where the robot would come to rest if it braked now. On a road, it counts up to 0 at the crossing ahead. */
  reading: 0,
  /** What each count adds, by what the wheels are doing. */
  rate: 1,
  /** What each count adds at full speed, or 0 until the robot has a first idea of it. */
  speed: 0,
  /** What each count adds in a spin. */
  spinRate: 0,
  /** From this speed on, 1.3 times the reference robot's, the program cannot keep up with a turn or a crossing. */
  fast: 0,
  /** The reading that a road takes. */
  road: 0,
  roadCm: 50,
  trackMm: REFERENCE_TRACK_MM,
};

export const counting = task(() => {
  while (true) odometer.reading += odometer.rate;
});

/** The two firmwares' rounds differ in length, so it first sees how many counts go into a known time. */
export function startOdometer(): void {
  counting.start();
  sleep(200);
  odometer.rate = 0;
  odometer.fast = Math.trunc((35 * MM) / odometer.reading);
}

export const isFast = (): boolean => odometer.speed >= odometer.fast;

// These products stay within 16 bits, which the compiler cannot see. Saying so spares it the wide arithmetic.
export function setSpeed(speed: number): void {
  odometer.speed = speed;
  odometer.spinRate = int16(int16(speed * (isFast() ? FAST_SPIN : REFERENCE_TRACK_MM)) / odometer.trackMm);
}

/** For a robot that takes this percentage of the reference robot's time. */
export const speedAt = (percent: number): number => int16(int16(odometer.fast * 78 + (percent >> 1)) / percent);
