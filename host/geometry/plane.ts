// Lengths are in millimetres, with x to the east and y to the north. Angles are in radians, left from east.

export type Interval = readonly [least: number, most: number];

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Pose extends Point {
  readonly angle: number;
}

/** A rectangle around its centre, whose length lies along the unit vector (`cos`, `sin`). */
export interface Box extends Point {
  readonly cos: number;
  readonly sin: number;
  readonly halfLength: number;
  readonly halfWidth: number;
}

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;
/** From 0 up to 360. */
export const degreesOf = (angle: number): number => ((((angle * 180) / Math.PI) % 360) + 360) % 360;
export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

export function boxAt({ x, y, angle }: Pose, length: number, width: number): Box {
  return { x, y, cos: Math.cos(angle), sin: Math.sin(angle), halfLength: length / 2, halfWidth: width / 2 };
}

/** The pose of something mounted `ahead` of a pose and to its `left`. */
export function offset({ x, y, angle }: Pose, ahead: number, left: number): Pose {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return { x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos, angle };
}

/** Two rectangles overlap unless a side of one separates them. */
export function overlap(a: Box, b: Box): boolean {
  return !(
    areApart(a, b, a.cos, a.sin) ||
    areApart(a, b, -a.sin, a.cos) ||
    areApart(a, b, b.cos, b.sin) ||
    areApart(a, b, -b.sin, b.cos)
  );
}

/** Along the unit vector (`x`, `y`). */
function areApart(a: Box, b: Box, x: number, y: number): boolean {
  return Math.abs((b.x - a.x) * x + (b.y - a.y) * y) >= reachOf(a, x, y) + reachOf(b, x, y);
}

/** How far a box reaches from its centre, along the unit vector (`x`, `y`). */
export function reachOf(box: Box, x: number, y: number): number {
  return box.halfLength * Math.abs(box.cos * x + box.sin * y) + box.halfWidth * Math.abs(box.cos * y - box.sin * x);
}

/** The share of a round spot that a box covers: exact at a straight edge, and close at a corner. */
export function coverage(box: Box, { x, y }: Point, radius: number): number {
  const along = (x - box.x) * box.cos + (y - box.y) * box.sin;
  const across = (y - box.y) * box.cos - (x - box.x) * box.sin;
  return shareInBand(along, box.halfLength, radius) * shareInBand(across, box.halfWidth, radius);
}

/** The same for a band that reaches `halfWidth` to all sides of a box's middle line. Bands join with no seam. */
export function bandCoverage(box: Box, { x, y }: Point, radius: number): number {
  const beyond = Math.max(0, Math.abs((x - box.x) * box.cos + (y - box.y) * box.sin) - box.halfLength);
  const across = (y - box.y) * box.cos - (x - box.x) * box.sin;
  return shareInBand(Math.sqrt(beyond ** 2 + across ** 2), box.halfWidth, radius);
}

function shareInBand(centre: number, halfWidth: number, radius: number): number {
  return shareBelow((halfWidth - centre) / radius) - shareBelow((-halfWidth - centre) / radius);
}

/** The share of a unit circle that lies below a chord at this height. */
export function shareBelow(height: number): number {
  if (Math.abs(height) >= 1) return height > 0 ? 1 : 0;
  return 0.5 + (Math.asin(height) + height * Math.sqrt(1 - height * height)) / Math.PI;
}

/** Where a differential drive ends up when its wheels roll these distances: on the exact arc. */
export function roll({ x, y, angle }: Pose, left: number, right: number, track: number): Pose {
  const halfTurn = (right - left) / track / 2;
  const chord = ((left + right) / 2) * (halfTurn === 0 ? 1 : Math.sin(halfTurn) / halfTurn);
  return {
    x: x + chord * Math.cos(angle + halfTurn),
    y: y + chord * Math.sin(angle + halfTurn),
    angle: angle + 2 * halfTurn,
  };
}
