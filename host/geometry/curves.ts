// Curves, as points that are close enough together for straight stretches to stand for them.
import { distance, offset, type Point, type Pose } from "./plane.js";

/** How far a stretch of an arc may lie from the true one. */
const TOLERANCE_MM = 0.2;
const MOST_TURN = Math.PI / 18;
const SPAN = { stretchMm: 15, leastStretches: 4, mostStretches: 48 } as const;

export function lengthOf(points: readonly Point[]): number {
  return points.slice(1).reduce((sum, point, index) => sum + distance(point, points[index]), 0);
}

export function isClosed(points: readonly Point[]): boolean {
  return points.length > 3 && distance(points[0], points[points.length - 1]) < 1e-6;
}

/** Both ends are included. It turns left if `to` is the greater angle. */
export function arc(middle: Point, radius: number, from: number, to: number): Point[] {
  const step = Math.min(MOST_TURN, 2 * Math.acos(1 - TOLERANCE_MM / radius));
  const count = Math.ceil(Math.abs(to - from) / step);
  return Array.from({ length: count + 1 }, (_, index) => {
    const angle = from + ((to - from) * index) / count;
    return { x: middle.x + radius * Math.cos(angle), y: middle.y + radius * Math.sin(angle) };
  });
}

/** Two half circles, and the straights between them. It ends with its first point again. */
export function oval(middle: Pose, length: number, width: number): Point[] {
  if (width > length) return oval({ ...middle, angle: middle.angle + Math.PI / 2 }, width, length);
  const points = [middle.angle, middle.angle + Math.PI].flatMap((angle) =>
    arc(offset({ ...middle, angle }, (length - width) / 2, 0), width / 2, angle - Math.PI / 2, angle + Math.PI / 2),
  );
  return [...points, points[0]];
}

/** A centripetal Catmull-Rom spline, which makes no loop or cusp between two points. Neighbours must differ. */
export function spline(points: readonly Point[], isClosed: boolean): Point[] {
  const last = points.length - 1;
  const mirrored = (end: Point, inner: Point): Point => ({ x: 2 * end.x - inner.x, y: 2 * end.y - inner.y });
  const guides = isClosed
    ? [points[last], ...points, points[0], points[1]]
    : [mirrored(points[0], points[1]), ...points, mirrored(points[last], points[last - 1])];
  const spans = guides
    .slice(3)
    .flatMap((after, index) => span(guides[index], guides[index + 1], guides[index + 2], after));
  return [...spans, points[isClosed ? 0 : last]];
}

/** From `from` up to `to`, which is left out. */
function span(before: Point, from: Point, to: Point, after: Point): Point[] {
  const lead = Math.sqrt(distance(before, from));
  const own = Math.sqrt(distance(from, to));
  const tail = Math.sqrt(distance(to, after));
  const valueAt = (axis: keyof Point, t: number): number => {
    const rise = to[axis] - from[axis];
    const leaving = rise + own * ((from[axis] - before[axis]) / lead - (to[axis] - before[axis]) / (lead + own));
    const arriving = rise + own * ((after[axis] - to[axis]) / tail - (after[axis] - from[axis]) / (own + tail));
    return from[axis] + rise * t * t * (3 - 2 * t) + t * (1 - t) * (leaving * (1 - t) - arriving * t);
  };
  const wanted = Math.ceil(distance(from, to) / SPAN.stretchMm);
  const count = Math.min(Math.max(wanted, SPAN.leastStretches), SPAN.mostStretches);
  return Array.from({ length: count }, (_, index) => ({
    x: valueAt("x", index / count),
    y: valueAt("y", index / count),
  }));
}

/** The least distance between two parallel lines that have all the points between them, to within 5 degrees. */
export function breadthOf(points: readonly Point[]): number {
  const breadths = Array.from({ length: 36 }, (_, index) => {
    const angle = (index * Math.PI) / 36;
    const places = points.map(({ x, y }) => x * Math.cos(angle) + y * Math.sin(angle));
    return places.reduce((a, b) => Math.max(a, b)) - places.reduce((a, b) => Math.min(a, b));
  });
  return Math.min(...breadths);
}
