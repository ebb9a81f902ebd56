import type { EyeLevels } from "../../planning/world-schema.js";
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
const REFERENCE_LEVELS: EyeLevels = { floor: 720, tape: 820 };
const NOISE_RAW = 4;
const PRESSED_RAW = 50;
/** How far a bumper gives way, once pressed, before the body behind it is stopped. */
export const BUMPER_TRAVEL_MM = 4;

export function lightSensorAt(ahead: number, left: number, levels: EyeLevels = REFERENCE_LEVELS): Sensor {
  return ({ floor, random }, pose, powered): number => {
    if (!powered) return OPEN_INPUT;
    const tape = floor.tapeUnder(offset(pose, ahead, left), SPOT_RADIUS_MM);
    const raw = levels.floor + (levels.tape - levels.floor) * tape + (2 * random() - 1) * NOISE_RAW;
    return Math.min(Math.max(Math.round(raw), 0), OPEN_INPUT);
  };
}

export function bumperAt(ahead: number, width: number): Sensor {
  return ({ floor }, pose): number => {
    const bar = boxAt(offset(pose, ahead - BUMPER_TRAVEL_MM / 2, 0), BUMPER_TRAVEL_MM, width);
    return floor.obstructs(bar) ? PRESSED_RAW : OPEN_INPUT;
  };
}
