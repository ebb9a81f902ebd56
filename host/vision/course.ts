// Where each road's tape really runs, which is never quite on a perfect grid.

import type { Point } from "../geometry/plane.js";
import type { Crossing } from "../world/grid.js";
import { median } from "./scanner.js";
import { crossingKey, STATION_SHARES, type Survey } from "./stations.js";
import type { Zone } from "./zones.js";

/** From a share of a road's length to how far its tape lies to the left there. */
export type Course = (share: number) => number;

export interface Courses {
  /** In the order of the zones. */
  readonly roads: readonly Course[];
  placeOf(crossing: Crossing): Point;
}

interface Mark {
  readonly share: number;
  readonly leftMm: number;
}

/** How far one road puts a crossing from the grid. */
interface Shift {
  readonly mm: number;
  readonly weight: number;
}

/** Each mark makes a road's word on its crossings count this many times as much. */
const CREDIT = 4;
/** Tape bends gently, so a ridge this far from the line of the others is something else. */
const SHARPEST_BEND_MM = 6;
const FEWEST_MARKS = 3;

export function coursesOf({ probes }: Survey, zones: readonly Zone[], spacing: number): Courses {
  const marksOf = zones.map(({ leftMm }, zone) => {
    const marks: Mark[] = [];
    for (const [index, share] of STATION_SHARES.entries()) {
      const { ridge } = probes[zone * STATION_SHARES.length + index];
      if (ridge) marks.push({ share, leftMm: leftMm + ridge.offsetMm });
    }
    return marks;
  });
  const roads = marksOf.map((marks, zone) =>
    marks.length < FEWEST_MARKS ? (): number => zones[zone].leftMm : courseThrough(marks),
  );
  const shifts = new Map<number, { readonly east: Shift[]; readonly north: Shift[] }>();
  for (const [index, { road, pose }] of zones.entries()) {
    for (const [end, crossing] of road.entries()) {
      const shift = shifts.get(crossingKey(crossing)) ?? { east: [], north: [] };
      const weight = CREDIT ** marksOf[index].length;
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

/** Straight from mark to mark, and beyond the outer ones at the road's usual slope. */
function courseThrough(all: readonly Mark[]): Course {
  const slopes: number[] = [];
  for (const a of all) for (const b of all) if (a.share < b.share) slopes.push(slopeBetween(a, b));
  const slope = median(slopes);
  const start = median(all.map(({ share, leftMm }) => leftMm - slope * share));
  const marks = all.filter(({ share, leftMm }) => Math.abs(leftMm - slope * share - start) <= SHARPEST_BEND_MM);
  return (share): number => {
    let next = 0;
    while (next < marks.length && marks[next].share < share) next++;
    const from = marks[Math.max(0, next - 1)];
    const isBetween = next > 0 && next < marks.length;
    return from.leftMm + (share - from.share) * (isBetween ? slopeBetween(from, marks[next]) : slope);
  };
}

function slopeBetween(a: Mark, b: Mark): number {
  return (b.leftMm - a.leftMm) / (b.share - a.share);
}
