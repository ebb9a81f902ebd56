// A lot's places in the drawing, which is in millimetres with north up.

import type { Point, Pose } from "../../../geometry/plane.js";
import { type Crossing, halfwayAlong, type Road, roadOf } from "../../../world/grid.js";
import type { LotView } from "../../protocol.js";

/** A crossing, or with a half in it the middle of a road. */
export type GridSpot = readonly [column: number, row: number];

export const pointOf = ({ spacing }: LotView, [column, row]: GridSpot): Point => ({
  x: column * spacing,
  y: row * spacing,
});
export const middleOfRoad = (lot: LotView, number: number): Point => halfwayAlong(roadOf(lot, number), lot.spacing);
export const pointsOf = (points: readonly Point[]): string => points.map(({ x, y }) => `${x},${-y}`).join(" ");
export const pathOf = (lines: readonly (readonly Point[])[]): string =>
  lines.map((line) => `M${pointsOf(line)}`).join("");

export function placed({ x, y, angle = 0 }: Point & Partial<Pose>, scale: number = 1): string {
  return `translate(${x.toFixed(1)} ${(-y).toFixed(1)}) rotate(${((-angle * 180) / Math.PI).toFixed(1)}) scale(${scale})`;
}

/** Gives nothing if the position is a crossing. */
export function roadAt([column, row]: GridSpot): Road | undefined {
  if (Number.isInteger(column) && Number.isInteger(row)) return undefined;
  return [
    [Math.floor(column), Math.floor(row)],
    [Math.ceil(column), Math.ceil(row)],
  ];
}

export function isInside({ columns, rows }: LotView, [column, row]: GridSpot): boolean {
  return column >= 0 && column <= columns - 1 && row >= 0 && row <= rows - 1;
}

/** A press that moves less than this many pixels is a click. */
export const DRAG_PIXELS = 6;
/** Within this share of a road, a click means the crossing or the road. */
const NEAR = 0.25;

export function spotNear(lot: LotView, { x, y }: Point): GridSpot | undefined {
  const snapped = (at: number): number =>
    Math.abs(at - Math.round(at)) < NEAR ? Math.round(at) + 0 : Math.floor(at) + 0.5;
  const spot: GridSpot = [snapped(x / lot.spacing), snapped(y / lot.spacing)];
  return isInside(lot, spot) && spot.some(Number.isInteger) ? spot : undefined;
}

/** One press of an arrow key: along a road by halves, and across to the next. */
export function spotBeyond(lot: LotView, spot: GridSpot, [east, north]: Crossing): GridSpot {
  const stride = Number.isInteger(spot[east === 0 ? 0 : 1]) ? 0.5 : 1;
  const next: GridSpot = [spot[0] + stride * east, spot[1] + stride * north];
  return isInside(lot, next) ? next : spot;
}
