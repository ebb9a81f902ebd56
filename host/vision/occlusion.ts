// Which part of the floor the robot may be covering.

import type { Point } from "../geometry/plane.js";
import type { Crossing } from "../world/grid.js";

/** From the axle to the robot's corners. */
export const ROBOT_REACH_MM = 125;
/** And on to the far side of a zone. */
const ZONE_REACH_MM = 150;

/** The path runs along the grid, so each of its roads is its own bounding box. */
export function distanceFromPath({ x, y }: Point, robotPath: readonly Crossing[], spacing: number): number {
  const beyond = (value: number, a: number, b: number): number =>
    Math.max(spacing * Math.min(a, b) - value, value - spacing * Math.max(a, b), 0);
  return robotPath.reduce((least, from, index) => {
    const to = robotPath[index + 1] ?? from;
    return Math.min(least, Math.hypot(beyond(x, from[0], to[0]), beyond(y, from[1], to[1])));
  }, Number.POSITIVE_INFINITY);
}

/** Whether the robot may cover the zone with this middle. */
export function isOccluded(middle: Point, robotPath: readonly Crossing[], spacing: number): boolean {
  return distanceFromPath(middle, robotPath, spacing) < ZONE_REACH_MM;
}
