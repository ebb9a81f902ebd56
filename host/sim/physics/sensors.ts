// What each kind of sensor measures, and the raw level that it gives a brick for it.

import type { Random } from "../../../common/random.js";
import { unreachable } from "../../../common/unreachable.js";
import type { RangeMapping } from "../../../robot/range-mapping.js";
import { offset, type Pose } from "../../geometry/plane.js";
import type { Ray } from "../../geometry/shapes.js";
import type { Solid, Solids } from "../../geometry/solids.js";
import { BUMPER_TRAVEL_MM } from "../../world/measures.js";
import type { LotSensor } from "../../world/robots.js";
import type { EyeLevels } from "../../world/schema/world.js";
import { OPEN_INPUT } from "../brick/inputs.js";
import type { Floor } from "./floor.js";
import type { Lighting } from "./lighting.js";

export interface Surroundings {
  readonly floor: Floor;
  readonly lighting: Lighting;
  readonly solids: Solids;
  readonly random: Random;
}

/** What a robot's sensors have to go on. */
export interface Senses extends Surroundings {
  /** The robot's own body, which they neither see nor feel. */
  readonly self: Solid;
  /** How far each wheel has turned, in millimetres, slipping or not. */
  readonly rolled: Record<"left" | "right", number>;
  /** For the light sensors that have no view of their own. */
  readonly viewMm?: number;
}

/** The raw level that a sensor gives, on a robot whose axle is at `pose`. */
export type Sensor = (senses: Senses, pose: Pose, powered: boolean) => number;

type Kind<Name> = Extract<LotSensor, { readonly kind: Name }>;

const REFERENCE_LEVELS: EyeLevels = { floor: 720, tape: 820 };
const NOISE_RAW = 4;
const PRESSED_RAW = 50;
/** A rotation sensor goes through these as it turns forward. */
const ROTATION_LEVELS: readonly number[] = [300, 570, 1010, 830];

const asRaw = (level: number): number => Math.min(Math.max(Math.round(level), 0), OPEN_INPUT);

export function lightLevel(sensor: Kind<"light">, senses: Senses, pose: Pose): number {
  const { mount, levels = REFERENCE_LEVELS, view = senses.viewMm } = sensor;
  const spot = offset(pose, mount.x, mount.y);
  const level = levels.floor + (levels.tape - levels.floor) * senses.floor.tapeUnder(spot, view);
  return asRaw(level + senses.lighting.darkeningAt(spot) + (2 * senses.random() - 1) * NOISE_RAW);
}

export function isPressed({ mount, width }: Kind<"touch">, { solids, self }: Senses, pose: Pose): boolean {
  const { x, y, cos, sin } = rayOf(mount, pose);
  const halfLength = BUMPER_TRAVEL_MM / 2;
  const bar = { x: x - halfLength * cos, y: y - halfLength * sin, cos, sin, halfLength, halfWidth: width / 2 };
  return solids.touching(bar, self) !== undefined;
}

export function rayOf(mount: Pose, pose: Pose): Ray {
  const { x, y } = offset(pose, mount.x, mount.y);
  return { x, y, cos: Math.cos(pose.angle + mount.angle), sin: Math.sin(pose.angle + mount.angle) };
}

/** In millimetres. With nothing in view, the reach. */
export function rangeOf({ mount, reach, resolution }: Kind<"range">, { solids, self }: Senses, pose: Pose): number {
  const exact = solids.range(rayOf(mount, pose), reach, self);
  return exact === reach ? reach : Math.min(reach, Math.round(exact / resolution) * resolution);
}

export function ticksOf({ wheel, resolution }: Kind<"rotation">, { rolled }: Senses): number {
  return Math.floor(rolled[wheel] / resolution + 0.5);
}

function rawOfRange(millimetres: number, mapping: RangeMapping): number {
  const { between = [] } = mapping;
  const near = between.findLast((point) => point.millimetres <= millimetres) ?? mapping.near;
  const far = between.find((point) => point.millimetres > millimetres) ?? mapping.far;
  const share = (millimetres - near.millimetres) / (far.millimetres - near.millimetres);
  return asRaw(near.raw + (far.raw - near.raw) * Math.min(Math.max(share, 0), 1));
}

/** The sensor as a brick's input finds it. */
export function wired(sensor: LotSensor): Sensor {
  switch (sensor.kind) {
    case "light":
      return (senses, pose, powered) => (powered ? lightLevel(sensor, senses, pose) : OPEN_INPUT);
    case "touch":
      return (senses, pose) => (isPressed(sensor, senses, pose) ? PRESSED_RAW : OPEN_INPUT);
    case "range":
      return (senses, pose) => rawOfRange(rangeOf(sensor, senses, pose), sensor.mapping);
    case "rotation":
      return (senses, _, powered) => (powered ? ROTATION_LEVELS[ticksOf(sensor, senses) & 3] : OPEN_INPUT);
    default:
      return unreachable(sensor);
  }
}
