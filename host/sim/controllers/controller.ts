// All that a host controller knows. Lengths are in millimetres, with x to the east and y to the north.

import type { Point } from "../../geometry/plane.js";
import type { SensorReadings } from "../../world/sensors/kinds.js";

export type Position = Point;

/** A robot that has been heard lately. */
export interface Neighbour {
  /** Up to three that it has reported, the latest first, each with the time when it was heard. */
  readonly positions: readonly (Position & { readonly atMs: number })[];
}

/** Each list of sensors is in the order of the world file. */
export interface Readings extends SensorReadings {
  /** Since the start. */
  readonly ms: number;
  /** The robot's own axle, and its heading in degrees left of east. */
  readonly pose: Position & { readonly degrees: number };
  readonly neighbours: readonly Neighbour[];
  /** The sum, over the neighbours, of its own position less their latest. It points away from them. */
  readonly laplacian: Position;
  /** The robot's `shared` values from the world file, with true as 1. What it writes here is in the run's result. */
  readonly shared: Record<string, number>;
  /** From 0 up to 1, the same for the same seed. */
  random(): number;
}

/** In mm/s, forward. A wheel that is asked for more than the robot's top speed gives that. */
export interface WheelSpeeds {
  readonly left: number;
  readonly right: number;
  /** Like the end of a program: the robot stops, and the controller is not called again. */
  readonly done?: boolean;
}

/** Called every 30 ms. Each robot has its own copy of the module, so the module's variables are its memory. */
export type Controller = (readings: Readings) => WheelSpeeds;
