// What can be bumped into and seen: boxes and discs.
import { type Box, coverage, distance, offset, overlap, type Point, type Pose, reachOf, shareBelow } from "./plane.js";

export interface Disc extends Point {
  readonly radius: number;
}

export type Shape = Box | Disc;
export type Bounds = Readonly<Record<"west" | "south" | "east" | "north", number>>;

/** The part of a robot that obstacles stop: how far it reaches from the axle. */
export type Chassis = Readonly<Record<"ahead" | "behind" | "width", number>> | { readonly radius: number };

/** From a point, along the unit vector (`cos`, `sin`). */
export interface Ray extends Point {
  readonly cos: number;
  readonly sin: number;
}

export function outlineOf(chassis: Chassis, { x, y, angle }: Pose): Shape {
  if ("radius" in chassis) return { x, y, radius: chassis.radius };
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const ahead = (chassis.ahead - chassis.behind) / 2;
  const halfLength = (chassis.ahead + chassis.behind) / 2;
  return { x: x + ahead * cos, y: y + ahead * sin, cos, sin, halfLength, halfWidth: chassis.width / 2 };
}

export const widthOf = (chassis: Chassis): number => ("radius" in chassis ? 2 * chassis.radius : chassis.width);

export function turningRadiusOf(chassis: Chassis): number {
  return "radius" in chassis ? chassis.radius : Math.hypot(Math.max(chassis.ahead, chassis.behind), chassis.width / 2);
}

/** How far a chassis reaches from the axle in one direction. */
export function edgeOf(chassis: Chassis, angle: number): number {
  if ("radius" in chassis) return chassis.radius;
  const cos = Math.cos(angle);
  const toEnd = (cos > 0 ? chassis.ahead : chassis.behind) / Math.abs(cos);
  return Math.min(toEnd, chassis.width / 2 / Math.abs(Math.sin(angle)));
}

/** The ray from a mount, which is given in the frame of `pose`. */
export function rayOf(mount: Pose, pose: Pose): Ray {
  const { x, y } = offset(pose, mount.x, mount.y);
  return { x, y, cos: Math.cos(pose.angle + mount.angle), sin: Math.sin(pose.angle + mount.angle) };
}

/** How far a shape reaches from its centre, along the unit vector (`x`, `y`). */
export function extentOf(shape: Shape, x: number, y: number): number {
  return "radius" in shape ? shape.radius : reachOf(shape, x, y);
}

export function boundsOf(shapes: readonly Shape[]): Bounds {
  const furthest = (x: number, y: number): number =>
    shapes.reduce((most, shape) => Math.max(most, shape.x * x + shape.y * y + extentOf(shape, x, y)), -Infinity);
  return { west: -furthest(-1, 0), south: -furthest(0, -1), east: furthest(1, 0), north: furthest(0, 1) };
}

/** Its edge is part of it. */
export function contains(shape: Shape, point: Point): boolean {
  if ("radius" in shape) return distance(shape, point) <= shape.radius;
  const east = point.x - shape.x;
  const north = point.y - shape.y;
  return (
    Math.abs(east * shape.cos + north * shape.sin) <= shape.halfLength &&
    Math.abs(north * shape.cos - east * shape.sin) <= shape.halfWidth
  );
}

export function touches(a: Shape, b: Shape): boolean {
  if (!("radius" in a)) return "radius" in b ? touchesBox(b, a) : overlap(a, b);
  return "radius" in b ? (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (a.radius + b.radius) ** 2 : touchesBox(a, b);
}

function touchesBox({ x, y, radius }: Disc, box: Box): boolean {
  const along = Math.abs((x - box.x) * box.cos + (y - box.y) * box.sin) - box.halfLength;
  const across = Math.abs((y - box.y) * box.cos - (x - box.x) * box.sin) - box.halfWidth;
  return Math.max(0, along) ** 2 + Math.max(0, across) ** 2 < radius ** 2;
}

/** The share of a round spot that a shape covers. A disc's edge counts as straight, and a small one as its area. */
export function shareCovered(shape: Shape, spot: Point, radius: number): number {
  if (!("radius" in shape)) return coverage(shape, spot, radius);
  return shareBelow((shape.radius - distance(shape, spot)) / radius) * Math.min(1, (shape.radius / radius) ** 2);
}

/** 0 from inside the shape, and infinity for a miss. */
export function distanceAlong(ray: Ray, shape: Shape): number {
  const east = ray.x - shape.x;
  const north = ray.y - shape.y;
  if ("radius" in shape) {
    const outside = east ** 2 + north ** 2 - shape.radius ** 2;
    if (outside <= 0) return 0;
    const nearest = -(east * ray.cos + north * ray.sin);
    return nearest > 0 && nearest ** 2 >= outside
      ? nearest - Math.sqrt(nearest ** 2 - outside)
      : Number.POSITIVE_INFINITY;
  }
  // The ray is in the box while it is between both pairs of sides.
  const { cos, sin, halfLength, halfWidth } = shape;
  const along = east * cos + north * sin;
  const across = north * cos - east * sin;
  const forward = ray.cos * cos + ray.sin * sin;
  const sideways = ray.sin * cos - ray.cos * sin;
  const enters = Math.max(0, entryInto(halfLength, along, forward), entryInto(halfWidth, across, sideways));
  const leaves = -Math.max(entryInto(halfLength, along, -forward), entryInto(halfWidth, across, -sideways));
  return enters <= leaves ? enters : Number.POSITIVE_INFINITY;
}

/** When something at `place`, going at `rate`, comes within `half` of 0. */
function entryInto(half: number, place: number, rate: number): number {
  if (rate === 0) return Math.abs(place) <= half ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
  return (-Math.sign(rate) * half - place) / rate;
}
