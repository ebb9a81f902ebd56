// A world's tape and walls as polylines. Curves become short straight stretches here, once.
import { arc, lengthOf, oval, spline } from "../geometry/curves.js";
import { distance, type Point, radians } from "../geometry/plane.js";
import { pointOf } from "./schema/layout.js";
import { SHADES, type WorldLine, type WorldShade, type WorldTape } from "./schema/lines.js";
import { at, WorldError } from "./schema/parts.js";

export interface Polyline {
  /** A closed line ends with its first point again. */
  readonly points: readonly Point[];
  readonly width: number;
  /** Its points stand for a curve, and are no corners. */
  readonly isCurved?: boolean;
  /** Of tape that has a shade of its own, from 0 for white to 1 for black. */
  readonly shade?: number;
}

/** Of all tape, and of all walls. Indexing them takes time and memory by the metre. */
const MAX_LENGTH_KM = 10;
const MAX_CURVES = 1000;

export const shadeOf = (shade: WorldShade): number => (typeof shade === "number" ? shade : SHADES[shade]) / 100;

const isCurve = ({ points, smooth }: WorldLine): boolean => !points || smooth === true;

export function linesOf(given: readonly WorldTape[], key: string, usualWidth: number): Polyline[] {
  if (given.filter(isCurve).length > MAX_CURVES)
    throw new WorldError([key], `The curves may be ${MAX_CURVES} at most. Use fewer.`);
  const lines = given.map((line, index) => ({
    points: at([key, index], () => pointsOf(line)),
    width: line.width ?? usualWidth,
    ...(isCurve(line) && { isCurved: true }),
    ...(line.shade !== undefined && { shade: shadeOf(line.shade) }),
  }));
  const km = lines.reduce((sum, { points }) => sum + lengthOf(points), 0) / 1e6;
  if (km <= MAX_LENGTH_KM) return lines;
  throw new WorldError([key], `This is ${Math.ceil(km)} km of ${key}. Use at most ${MAX_LENGTH_KM} km.`);
}

function pointsOf(line: WorldLine): Point[] {
  const { closed = false, radius, degrees = 0, arc: [from, to] = [0, 360] } = line;
  const middle = pointOf(line.at ?? [0, 0]);
  if (line.oval) return oval({ ...middle, angle: radians(degrees) }, ...line.oval);
  if (radius) return arc(middle, radius, radians(from), radians(to));
  const points = (line.points ?? []).map(pointOf);
  if (line.smooth) return smoothed(points, closed);
  return closed ? [...points, points[0]] : points;
}

/** A line that ends where it began is closed, and a point that is given twice running counts once. */
function smoothed(given: readonly Point[], closed: boolean): Point[] {
  const points = given.filter((point, index) => index === 0 || distance(point, given[index - 1]) > 0);
  const comesBack = distance(points[0], points[points.length - 1]) === 0;
  if (comesBack) points.pop();
  if (points.length >= 3) return spline(points, closed || comesBack);
  throw new WorldError(["points"], "A smooth line needs three different points or more. Add one.");
}
