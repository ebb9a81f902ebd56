// Where each road's tape really runs, which is never quite on a perfect grid.

import type { Point } from "../geometry/plane.js";
import type { Crossing } from "../world/grid.js";
import { median } from "./scanner.js";
import { SAMPLE_SHARES, type TapeScan } from "./tape-scan.js";
import { crossingKey, type Zone } from "./zones.js";

/** From a share of a road's length to how far its tape lies to the left there. */
export type Centreline = (share: number) => number;

export interface Centrelines {
  /** In the order of the zones. */
  readonly roads: readonly Centreline[];
  placeOf(crossing: Crossing): Point;
}

interface RidgePoint {
  readonly share: number;
  readonly leftMm: number;
}

/** How far one road puts a crossing from the grid. */
interface Shift {
  readonly mm: number;
  readonly weight: number;
}

/** Each ridge point on a road multiplies that road's weight in placing its crossings by this. */
const WEIGHT_A_POINT = 4;
/** Tape bends gently, so a ridge this far from the line of the others is something else. */
const SHARPEST_BEND_MM = 6;
const FEWEST_POINTS = 3;

export function centrelinesOf({ samples, view: { spacing } }: TapeScan, zones: readonly Zone[]): Centrelines {
  const pointsOf = zones.map(({ leftMm }, zone) => {
    const points: RidgePoint[] = [];
    for (const [index, share] of SAMPLE_SHARES.entries()) {
      const { ridge } = samples[zone * SAMPLE_SHARES.length + index];
      if (ridge) points.push({ share, leftMm: leftMm + ridge.offsetMm });
    }
    return points;
  });
  const roads = pointsOf.map((points, zone) =>
    points.length < FEWEST_POINTS ? (): number => zones[zone].leftMm : centrelineThrough(points),
  );
  const shifts = new Map<number, { readonly east: Shift[]; readonly north: Shift[] }>();
  for (const [index, { road, pose }] of zones.entries()) {
    for (const [end, crossing] of road.entries()) {
      const shift = shifts.get(crossingKey(crossing)) ?? { east: [], north: [] };
      const weight = WEIGHT_A_POINT ** pointsOf[index].length;
      if (pose.angle === 0) shift.north.push({ weight, mm: roads[index](end) });
      else shift.east.push({ weight, mm: -roads[index](end) });
      shifts.set(crossingKey(crossing), shift);
    }
  }
  const placeOf = (crossing: Crossing): Point => {
    const { east = [], north = [] } = shifts.get(crossingKey(crossing)) ?? {};
    return { x: crossing[0] * spacing + meanOf(east), y: crossing[1] * spacing + meanOf(north) };
  };
  return { roads, placeOf };
}

function meanOf(shifts: readonly Shift[]): number {
  const total = shifts.reduce((sum, { weight }) => sum + weight, 0);
  return shifts.reduce((sum, { weight, mm }) => sum + (weight * mm) / total, 0);
}

/** It runs straight from point to point, and beyond the outer ones at the road's usual slope. */
function centrelineThrough(all: readonly RidgePoint[]): Centreline {
  const slopes: number[] = [];
  for (const a of all) for (const b of all) if (a.share < b.share) slopes.push(slopeBetween(a, b));
  const slope = median(slopes);
  const start = median(all.map(({ share, leftMm }) => leftMm - slope * share));
  const points = all.filter(({ share, leftMm }) => Math.abs(leftMm - slope * share - start) <= SHARPEST_BEND_MM);
  return (share): number => {
    let next = 0;
    while (next < points.length && points[next].share < share) next++;
    const from = points[Math.max(0, next - 1)];
    const isBetween = next > 0 && next < points.length;
    return from.leftMm + (share - from.share) * (isBetween ? slopeBetween(from, points[next]) : slope);
  };
}

function slopeBetween(a: RidgePoint, b: RidgePoint): number {
  return (b.leftMm - a.leftMm) / (b.share - a.share);
}
