// The levels of tape and floor along each road and at each crossing, in a frame where the lot has been found.

import type { Point } from "../geometry/plane.js";
import { type Centreline, centrelinesOf } from "./centreline.js";
import type { Frame } from "./frame.js";
import { contrastOf, levelAround, median, type Polarity, Scanner } from "./scanner.js";
import type { TapeScan } from "./tape-scan.js";
import type { ZoneMap } from "./zones.js";

/** Levels on some tape and round it. */
export interface Levels {
  readonly tape: number;
  /** The lightest floor. */
  readonly floor: number;
  /** The darkest level in the robot's way beside the tape. */
  readonly darkestBeside: number;
}

/** A thin cut across a road. Its numbers are whole, which makes the many slices of a frame much cheaper. */
export interface Slice extends Point, Levels {
  readonly isInView: boolean;
  /** The level next to the tape, on its lighter side. */
  readonly flank: number;
  /** Of the tape with what is next to it, on the side where it is greater and on the other. */
  readonly strongContrast: number;
  readonly weakContrast: number;
  /** Of the tape with the darker edge of the robot's way. */
  readonly edgeContrast: number;
}

export interface RoadLevels {
  readonly slices: readonly Slice[];
  readonly centreline: Centreline;
  /** The median along the road. */
  readonly contrast: number;
}

export interface CrossingLevels extends Levels {
  /** Of its middle with the floor in its four corners. */
  readonly contrasts: readonly number[];
}

export interface LotLevels {
  /** In the order of the zones. */
  readonly roads: readonly RoadLevels[];
  /** There is nothing for one that is out of view. */
  readonly crossings: readonly (CrossingLevels | undefined)[];
}

export interface CachedLevels extends Pick<LotLevels, "crossings"> {
  readonly roads: readonly (RoadLevels | undefined)[];
}

export interface TapeModel {
  readonly polarity: Polarity;
  readonly widthMm: number;
}

export const SLICE_MM = 5;
const STEP_MM = 4;
/** The robot's sides pass this far from the tape's middle. */
const WAY_HALF_WIDTH_MM = 52;
/** From the tape's edge to the middle of the floor that it is compared with, which a car must still cover. */
const FLANK_MM = 11;
/** From the edge of a crossing's tape to a road's first slice. */
const CROSSING_MARGIN_MM = 27;
/** Each corner of a crossing is read this far out, which is nearly to where the slices start. */
const CORNER_MM = 14;
const SPOT = { count: 3, stepMm: 3 } as const;

/** What is `cached` from an earlier frame is not read again. */
export function readLot(frame: Frame, scan: TapeScan, map: ZoneMap, tape: TapeModel, cached?: CachedLevels): LotLevels {
  const { spacing } = scan.view;
  const { polarity, widthMm: tapeWidthMm } = tape;
  const { roads: centrelines, placeOf } = centrelinesOf(scan, map.zones);
  const flank = Math.round((tapeWidthMm / 2 + FLANK_MM) / STEP_MM);
  const middle = Math.max(WAY_HALF_WIDTH_MM / STEP_MM, flank + 1);
  const scanLine = { count: 2 * middle + 1, stepMm: STEP_MM };
  const marginMm = tapeWidthMm / 2 + CROSSING_MARGIN_MM;
  const count = Math.round((spacing - 2 * marginMm) / SLICE_MM);
  const lines = new Int32Array((count + 1) * scanLine.count);
  const sums = new Int32Array(scanLine.count);

  const roads = map.zones.map(({ road, pose: { angle } }, index): RoadLevels => {
    if (cached?.roads[index]) return cached.roads[index];
    const centreline = centrelines[index];
    const axis = angle === 0 ? "x" : "y";
    const origin = { x: road[0][0] * spacing, y: road[0][1] * spacing, angle };
    const scanner = new Scanner(frame, scan.view, origin, scanLine);
    const firstMm = placeOf(road[0])[axis] - origin[axis] + marginMm;
    const lastMm = placeOf(road[1])[axis] - origin[axis] - marginMm;
    const slices: Slice[] = [];
    lines.fill(0);
    for (let step = 0; step <= count; step++) {
      const ahead = firstMm + ((lastMm - firstMm) * step) / count;
      const start = step * scanLine.count;
      const isInView = scanner.add(lines, start, ahead, centreline(ahead / spacing));
      if (step === 0) continue;
      // A slice is a line and the one before, against noise.
      for (let at = 0; at < sums.length; at++) sums[at] = lines[start + at] + lines[start + at - sums.length];
      const x = (angle === 0 ? origin.x + ahead : origin.x) | 0;
      const y = (angle === 0 ? origin.y : origin.y + ahead) | 0;
      slices.push(sliceOf(sums, flank, polarity, x, y, isInView));
    }
    return { slices, centreline, contrast: median(slices.map(({ weakContrast }) => weakContrast)) };
  });

  const crossings = map.crossings.map((crossing, index) => {
    if (cached?.crossings[index]) return cached.crossings[index];
    const scanner = new Scanner(frame, scan.view, { ...placeOf(crossing), angle: 0 }, SPOT);
    return readCrossing(scanner, tapeWidthMm / 2 + FLANK_MM, polarity);
  });
  return { roads, crossings };
}

function sliceOf(sums: Int32Array, flank: number, polarity: Polarity, x: number, y: number, isInView: boolean): Slice {
  const middle = sums.length >> 1;
  // The tape may be a step off its centreline.
  let tape = levelAround(sums, middle, 2);
  for (let at = middle - 1; at <= middle + 1; at += 2) {
    const level = levelAround(sums, at, 2);
    if (polarity > 0 ? level < tape : level > tape) tape = level;
  }
  const right = levelAround(sums, middle - flank, 2);
  const left = levelAround(sums, middle + flank, 2);
  const rightContrast = contrastOf(tape, right, polarity);
  const leftContrast = contrastOf(tape, left, polarity);
  const rightEdge = levelAround(sums, 1, 2);
  const leftEdge = levelAround(sums, sums.length - 2, 2);
  let darkest = sums[0];
  for (let steps = flank + 1; steps <= middle; steps++)
    darkest = Math.min(darkest, sums[middle - steps], sums[middle + steps]);
  return {
    x,
    y,
    isInView,
    tape,
    floor: Math.max(left, right, leftEdge, rightEdge),
    flank: Math.max(left, right),
    strongContrast: Math.max(leftContrast, rightContrast),
    weakContrast: Math.min(leftContrast, rightContrast),
    edgeContrast: contrastOf(tape, Math.min(leftEdge, rightEdge), polarity),
    darkestBeside: darkest >> 1,
  };
}

function readCrossing(scanner: Scanner, nearMm: number, polarity: Polarity): CrossingLevels | undefined {
  const sums = new Int32Array(SPOT.count);
  let isInView = true;
  const levelAt = (east: number, north: number): number => {
    for (let at = 0; at < sums.length; at++) sums[at] = 0;
    for (let line = -1; line <= 1; line++)
      isInView = scanner.add(sums, 0, east + line * SPOT.stepMm, north) && isInView;
    return levelAround(sums, 1, 3);
  };
  const tape = levelAt(0, 0);
  const farMm = nearMm + CORNER_MM;
  const contrasts: number[] = [];
  const levels: number[] = [];
  for (const east of [-1, 1]) {
    for (const north of [-1, 1]) {
      const near = levelAt(east * nearMm, north * nearMm);
      contrasts.push(contrastOf(tape, near, polarity));
      levels.push(near, levelAt(east * farMm, north * farMm));
      levels.push(levelAt(east * nearMm, north * farMm), levelAt(east * farMm, north * nearMm));
    }
  }
  return isInView ? { tape, contrasts, floor: Math.max(...levels), darkestBeside: Math.min(...levels) } : undefined;
}
