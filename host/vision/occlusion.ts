// Which part of the floor the robots may be covering.

import type { Point } from "../geometry/plane.js";
import { type Crossing, isSameCrossing } from "../world/grid.js";

/** Each robot is somewhere along its path. That of a robot that stands on a crossing is the one crossing. */
export type RobotPaths = readonly (readonly Crossing[])[];

/** From the axle to the robot's corners. */
export const ROBOT_REACH_MM = 125;
/** And on to the far side of a zone. */
const ZONE_REACH_MM = 150;

/** The path runs along the grid, so each of its roads is its own bounding box. */
function distanceFromPath({ x, y }: Point, path: readonly Crossing[], spacing: number): number {
  const beyond = (value: number, a: number, b: number): number =>
    Math.max(spacing * Math.min(a, b) - value, value - spacing * Math.max(a, b), 0);
  return path.reduce((least, from, index) => {
    const to = path[index + 1] ?? from;
    return Math.min(least, Math.hypot(beyond(x, from[0], to[0]), beyond(y, from[1], to[1])));
  }, Number.POSITIVE_INFINITY);
}

export function distanceFromPaths(point: Point, robotPaths: RobotPaths, spacing: number): number {
  return robotPaths.reduce(
    (least, path) => Math.min(least, distanceFromPath(point, path, spacing)),
    Number.POSITIVE_INFINITY,
  );
}

/** Whether a robot may cover the zone with this middle. */
export function isOccluded(middle: Point, robotPaths: RobotPaths, spacing: number): boolean {
  return distanceFromPaths(middle, robotPaths, spacing) < ZONE_REACH_MM;
}

/** The crossing that a point lies on, or else two that have it in the box between them. */
export function pathAround({ x, y }: Point, spacing: number): Crossing[] {
  const low: Crossing = [Math.floor(x / spacing), Math.floor(y / spacing)];
  const high: Crossing = [Math.ceil(x / spacing), Math.ceil(y / spacing)];
  return isSameCrossing(low, high) ? [low] : [low, high];
}
