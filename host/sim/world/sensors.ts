import { OPEN_INPUT } from "../brick/inputs.js";
import type { Random } from "../random.js";
import type { Floor } from "./floor.js";
import { boxAt, offset, type Pose } from "./geometry.js";

export interface Surroundings {
  readonly floor: Floor;
  readonly random: Random;
}

/** The raw level that a sensor gives, on a robot whose axle is at `pose`. */
export type Sensor = (surroundings: Surroundings, pose: Pose, powered: boolean) => number;

const SPOT_RADIUS_MM = 5;
const FLOOR_RAW = 720;
const TAPE_RAW = 820;
const NOISE_RAW = 4;
const PRESSED_RAW = 50;
/** How far a bumper gives way, once pressed, before the body behind it is stopped. */
export const BUMPER_TRAVEL_MM = 4;

export function lightSensorAt(ahead: number, left: number): Sensor {
  return ({ floor, random }, pose, powered): number => {
    if (!powered) return OPEN_INPUT;
    const tape = floor.tapeUnder(offset(pose, ahead, left), SPOT_RADIUS_MM);
    return Math.round(FLOOR_RAW + (TAPE_RAW - FLOOR_RAW) * tape + (2 * random() - 1) * NOISE_RAW);
  };
}

export function bumperAt(ahead: number, width: number): Sensor {
  return ({ floor }, pose): number => {
    const bar = boxAt(offset(pose, ahead - BUMPER_TRAVEL_MM / 2, 0), BUMPER_TRAVEL_MM, width);
    return floor.obstructs(bar) ? PRESSED_RAW : OPEN_INPUT;
  };
}
