// How a camera sees the floor: the homography between millimetres in the lot and pixels in its picture.

import type { Point } from "../geometry/plane.js";
import { OVERHANG_MM } from "../world/measures.js";
import type { Corners, LotCamera, Pixel } from "../world/schema/camera.js";
import type { Frame } from "./frame.js";

export type Size = Pick<Frame, "width" | "height">;
/** Three rows of three. */
type Matrix = readonly number[];

/** A camera that is given no corners looks from the south, and a little askew. As shares of the picture. */
const USUAL_CORNERS: Corners = [
  [0.09, 0.87],
  [0.91, 0.885],
  [0.85, 0.14],
  [0.15, 0.13],
];

/** The floor under the corners. A single row or column has no breadth, so there they are the ends of the tape across it. */
export function areaOf({ covers: [from, to] }: LotCamera, spacing: number): readonly [Point, Point] {
  const [wider, taller] = [0, 1].map((axis) => (from[axis] === to[axis] ? OVERHANG_MM : 0));
  return [
    { x: from[0] * spacing - wider, y: from[1] * spacing - taller },
    { x: to[0] * spacing + wider, y: to[1] * spacing + taller },
  ];
}

/** Whole coordinates are the middles of pixels. */
export class View {
  readonly corners: readonly Pixel[];
  /** The floor under the south-west and the north-east corner. */
  readonly area: readonly [Point, Point];
  /** From the floor to the picture. */
  readonly forward: Matrix;
  private readonly backward: Matrix;

  constructor(
    private readonly camera: LotCamera,
    readonly spacing: number,
    readonly size: Size,
    corners?: readonly Pixel[],
  ) {
    this.corners =
      corners ??
      camera.corners?.map((corner) => this.scaled(corner)) ??
      USUAL_CORNERS.map(([x, y]) => [Math.round(x * size.width), Math.round(y * size.height)]);
    this.area = areaOf(camera, spacing);
    const [from, to] = this.area;
    const width = to.x - from.x;
    const height = to.y - from.y;
    const toSquare = [1 / width, 0, -from.x / width, 0, 1 / height, -from.y / height, 0, 0, 1];
    this.forward = product(fromUnitSquare(this.corners), toSquare);
    this.backward = adjugate(this.forward);
  }

  /** The same floor, seen between other pixels of the frame. */
  withCorners(corners: readonly Pixel[]): View {
    return new View(this.camera, this.spacing, this.size, corners);
  }

  /** In pixels, at the corner where the two differ most. */
  distanceFrom({ corners }: View): number {
    return Math.max(...this.corners.map(([x, y], index) => Math.hypot(x - corners[index][0], y - corners[index][1])));
  }

  /** A pixel of the lot file, in a frame that may be of another size. */
  scaled([x, y]: Pixel): Pixel {
    const [width, height] = this.camera.size ?? [this.size.width, this.size.height];
    return [((x + 0.5) * this.size.width) / width - 0.5, ((y + 0.5) * this.size.height) / height - 0.5];
  }

  toPixel({ x, y }: Point): Pixel {
    const seen = project(this.forward, x, y);
    return [seen.x, seen.y];
  }

  toFloor(x: number, y: number): Point {
    return project(this.backward, x, y);
  }

  /** The millimetres of floor that a pixel spans there, in its longer direction. */
  pixelSpanAt(point: Point): number {
    const [x, y] = this.toPixel(point);
    const spans = [this.toFloor(x + 1, y), this.toFloor(x, y + 1)];
    return Math.max(...spans.map((next) => Math.hypot(next.x - point.x, next.y - point.y)));
  }
}

function project(m: Matrix, x: number, y: number): Point {
  const depth = m[6] * x + m[7] * y + m[8];
  return { x: (m[0] * x + m[1] * y + m[2]) / depth, y: (m[3] * x + m[4] * y + m[5]) / depth };
}

/** Takes 0,0, 1,0, 1,1 and 0,1 to the four pixels. */
function fromUnitSquare([a, b, c, d]: readonly Pixel[]): Matrix {
  const cross = (p: readonly number[], q: readonly number[]): number => p[0] * q[1] - p[1] * q[0];
  const [toB, toD] = [b, d].map(([x, y]) => [x - c[0], y - c[1]]);
  const skew = [0, 1].map((axis) => a[axis] - b[axis] + c[axis] - d[axis]);
  const g = cross(skew, toD) / cross(toB, toD);
  const h = cross(toB, skew) / cross(toB, toD);
  return [...[0, 1].flatMap((axis) => [b[axis] * (1 + g) - a[axis], d[axis] * (1 + h) - a[axis], a[axis]]), g, h, 1];
}

const cells = (value: (row: number, column: number) => number): Matrix =>
  Array.from({ length: 9 }, (_, index) => value(Math.floor(index / 3), index % 3));

function product(a: Matrix, b: Matrix): Matrix {
  return cells((row, column) => [0, 1, 2].reduce((sum, k) => sum + a[3 * row + k] * b[3 * k + column], 0));
}

/** The inverse but for a factor, which a projection cancels. */
function adjugate(m: Matrix): Matrix {
  const at = (row: number, column: number): number => m[3 * (row % 3) + (column % 3)];
  return cells((r, c) => at(c + 1, r + 1) * at(c + 2, r + 2) - at(c + 1, r + 2) * at(c + 2, r + 1));
}
