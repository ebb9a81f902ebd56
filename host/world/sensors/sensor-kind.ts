// What a kind of sensor has to define, and what several kinds share. The kinds are listed in kinds.ts.
import * as z from "zod/mini";
import type { Random } from "../../../common/random.js";
import type { RangeMapping } from "../../../robot/range-mapping.js";
import { type Point, type Pose, radians } from "../../geometry/plane.js";
import type { Chassis, Ray, Shape } from "../../geometry/shapes.js";
import type { Solid, Solids } from "../../geometry/solids.js";
import { degrees, writtenAs } from "../schema/layout.js";
import { between, howMany } from "../schema/parts.js";

export const MAX_SENSORS = 360;
/** An input reads this when nothing draws it down. */
export const MAX_RAW = 1023;

/** What one robot's sensors can observe. The simulator implements it. */
export interface SensorScene {
  readonly floor: { tapeUnder(spot: Point, radius?: number): number };
  readonly lighting: { darkeningAt(spot: Point): number; lamplightAt(eye: Ray, solids: Solids, self: Solid): number };
  readonly solids: Solids;
  readonly random: Random;
  /** The robot's own body, which its sensors ignore. */
  readonly self: Solid;
  /** How far each wheel has turned, in millimetres, slipping or not. */
  readonly rolled: Record<"left" | "right", number>;
  /** For the light sensors that have no view of their own. */
  readonly viewMm?: number;
}

/** A sensor's pose on its robot: x is ahead of the axle, and y is to its left. */
export type Mounted = { readonly mount: Pose };
export type Beam = { readonly from: Point; readonly to: Point; readonly hits: boolean };

/** `Keys` are as in a world file, `Settings` are those with the defaults filled in, and `Value` is what it measures. */
export interface SensorKind<Keys extends { readonly kind: string }, Settings extends Mounted, Value> {
  readonly name: Keys["kind"];
  /** How a message begins that speaks of one. */
  readonly subject: string;
  readonly keys: { readonly [Key in Exclude<keyof Keys, "kind">]: z.ZodMiniType<Keys[Key]> };
  /** Such a sensor is not measured while its input is unpowered. */
  readonly needsPower: boolean;
  settingsOf(keys: Keys, chassis: Chassis, wheelDiameter?: number): Settings;
  /** Says why a brick could not read a sensor with these settings, if it could not. */
  brickProblem?(sensor: Settings): string | undefined;
  /** Gives what a host controller gets, on a robot whose axle is at `pose`. It runs for every sample. */
  measure(sensor: Settings, scene: SensorScene, pose: Pose): Value;
  /** Gives the raw level that a brick reads for a measurement. */
  rawOf(value: Value, sensor: Settings): number;
  /** Gives the part that is drawn on the robot, in the robot's frame. */
  partOf?(sensor: Settings): { readonly style: "eye" | "bumper"; readonly shape: Shape };
  /** Gives the line drawn from a running robot. It must use no random number, or watching would change a run. */
  beamOf?(sensor: Settings, scene: SensorScene, pose: Pose): Beam;
  /** With this, the dashboard plots the input in millimetres. */
  mappingOf?(sensor: Settings): RangeMapping;
}

export interface MountKeys {
  /** Millimetres ahead of the axle's middle, and to its left. */
  readonly at?: readonly [ahead: number, left: number];
  /** Left of straight ahead. */
  readonly degrees?: number;
  /** That many of it, turned evenly around the axle's middle. */
  readonly ring?: number;
}

const fromAxle = between("A sensor's distance from the axle", -500, 500, " mm");
export const MOUNT_KEYS = {
  at: z.optional(z.tuple([fromAxle, fromAxle], writtenAs("A sensor's place", "[ahead, left], such as [60, 20]"))),
  degrees: z.optional(degrees),
  ring: z.optional(howMany("A ring", MAX_SENSORS)),
};

/** With no `at`, the sensor sits in the direction that it faces, at the distance that `distanceAt` gives for that. */
export function mountOf(keys: MountKeys, distanceAt: (angle: number) => number): Pose {
  const angle = radians(keys.degrees ?? 0);
  const [x, y] = keys.at ?? [distanceAt(angle) * Math.cos(angle), distanceAt(angle) * Math.sin(angle)];
  return { x, y, angle };
}

export const asRaw = (level: number): number => Math.min(Math.max(Math.round(level), 0), MAX_RAW);
