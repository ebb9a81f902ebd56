// Where two shapes that overlap press on each other.
import { type Box, distance, type Point, reachOf } from "./plane.js";
import type { Disc, Shape } from "./shapes.js";

/** Moving the second shape by `depth` along the unit vector `normal` would part the two. */
export interface Contact {
  readonly point: Point;
  readonly normal: Point;
  readonly depth: number;
}

const clamp = (value: number, half: number): number => Math.min(Math.max(value, -half), half);
const reversed = (contact: Contact): Contact => ({
  ...contact,
  normal: { x: -contact.normal.x, y: -contact.normal.y },
});

export function contactOf(a: Shape, b: Shape): Contact {
  if ("radius" in b) return "radius" in a ? onDisc(a, a.radius, b) : discOnBox(a, b);
  if ("radius" in a) return reversed(discOnBox(b, a));
  const onFirst = cornerOnSide(a, b);
  const onSecond = cornerOnSide(b, a);
  return onFirst.depth <= onSecond.depth ? onFirst : reversed(onSecond);
}

function onDisc(middle: Point, radius: number, disc: Disc): Contact {
  const apart = distance(middle, disc);
  const normal = apart > 0 ? { x: (disc.x - middle.x) / apart, y: (disc.y - middle.y) / apart } : { x: 1, y: 0 };
  const point = { x: middle.x + radius * normal.x, y: middle.y + radius * normal.y };
  return { point, normal, depth: radius + disc.radius - apart };
}

function discOnBox(box: Box, disc: Disc): Contact {
  const point = nearestIn(box, disc);
  if (distance(point, disc) > 1e-6) return onDisc(point, 0, disc);
  return { point, ...shallowestSide(box, disc, () => disc.radius) };
}

function cornerOnSide(box: Box, other: Box): Contact {
  const { normal, depth } = shallowestSide(box, other, (x, y) => reachOf(other, x, y));
  // Rounding must not choose between two corners that are equally deep, so a side that lies flat presses at its middle.
  const sideOf = (lean: number): number => (Math.abs(lean) < 1e-9 ? 0 : -Math.sign(lean));
  const along = other.halfLength * sideOf(other.cos * normal.x + other.sin * normal.y);
  const across = other.halfWidth * sideOf(other.cos * normal.y - other.sin * normal.x);
  return { point: nearestIn(box, pointIn(other, along, across)), normal, depth };
}

/** The side of a box through which something at `middle` has come in least far. */
function shallowestSide(box: Box, middle: Point, reachAlong: (x: number, y: number) => number): Omit<Contact, "point"> {
  const through = (x: number, y: number, half: number): Omit<Contact, "point"> => {
    const apart = (middle.x - box.x) * x + (middle.y - box.y) * y;
    const sign = apart < 0 ? -1 : 1;
    return { normal: { x: sign * x, y: sign * y }, depth: half + reachAlong(x, y) - Math.abs(apart) };
  };
  const end = through(box.cos, box.sin, box.halfLength);
  const flank = through(-box.sin, box.cos, box.halfWidth);
  return end.depth <= flank.depth ? end : flank;
}

function nearestIn(box: Box, { x, y }: Point): Point {
  const along = (x - box.x) * box.cos + (y - box.y) * box.sin;
  const across = (y - box.y) * box.cos - (x - box.x) * box.sin;
  return pointIn(box, clamp(along, box.halfLength), clamp(across, box.halfWidth));
}

function pointIn({ x, y, cos, sin }: Box, along: number, across: number): Point {
  return { x: x + along * cos - across * sin, y: y + along * sin + across * cos };
}
