// The levels of tape and floor along each road and at each crossing, in a frame where the lot has been found.
import type { Crossing } from "../planning/grid.js";
import type { Point } from "../sim/world/geometry.js";
import { type Course, coursesOf } from "./course.js";
import type { Frame } from "./frame.js";
import { contrastOf, meanOfThree, type Polarity, Scanner } from "./scanner.js";
import type { Survey } from "./stations.js";
import type { Zone } from "./zones.js";

/** A thin cut across a road. */
export interface Slice extends Point {
  readonly isInView: boolean;
  readonly tape: number;
  /** The level of the floor next to the tape, on its lighter side. */
  readonly floor: number;
  /** Of the tape with that floor, on the side where it is greater and on the other. */
  readonly strongContrast: number;
  readonly weakContrast: number;
  /** The darkest level in the robot's way beside the tape. */
  readonly darkestBeside: number;
}

export interface RoadReading {
  readonly slices: readonly Slice[];
  readonly course: Course;
}

export interface Readings {
  /** In the order of the zones. */
  readonly roads: readonly RoadReading[];
  /** For each crossing, its middle's contrast with the floor in its four corners. There are none if it is out of view. */
  readonly crossings: readonly (readonly number[])[];
}

export interface Site {
  readonly zones: readonly Zone[];
  readonly crossings: readonly Crossing[];
  readonly spacing: number;
  readonly polarity: Polarity;
  readonly tapeWidthMm: number;
}

export const SLICE_MM = 5;
const STEP_MM = 4;
/** The robot's sides pass this far from the tape's middle. */
const WAY_HALF_WIDTH_MM = 52;
/** From the tape's edge to the middle of the floor that it is compared with, which a car must still cover. */
const FLANK_MM = 11;
/** From the edge of a crossing's tape to a road's first slice. */
const CROSSING_MARGIN_MM = 27;
const SPOT = { count: 3, stepMm: 3 } as const;

export function readLot(frame: Frame, survey: Survey, site: Site): Readings {
  const { zones, spacing, polarity, tapeWidthMm } = site;
  const { roads: courses, placeOf } = coursesOf(survey, zones, spacing);
  const flank = Math.round((tapeWidthMm / 2 + FLANK_MM) / STEP_MM);
  const middle = Math.max(WAY_HALF_WIDTH_MM / STEP_MM, flank + 1);
  const comb = { count: 2 * middle + 1, stepMm: STEP_MM };
  const marginMm = tapeWidthMm / 2 + CROSSING_MARGIN_MM;
  const count = Math.round((spacing - 2 * marginMm) / SLICE_MM);
  const line = new Float32Array(comb.count);
  const levels = new Float32Array(comb.count);

  const roads = zones.map(({ road, pose: { angle } }, index): RoadReading => {
    const course = courses[index];
    const axis = angle === 0 ? "x" : "y";
    const origin = { x: road[0][0] * spacing, y: road[0][1] * spacing, angle };
    const scanner = new Scanner(frame, survey.view, origin);
    const firstMm = placeOf(road[0])[axis] - origin[axis] + marginMm;
    const lastMm = placeOf(road[1])[axis] - origin[axis] - marginMm;
    const slices: Slice[] = [];
    for (let step = 0; step <= count; step++) {
      const ahead = firstMm + ((lastMm - firstMm) * step) / count;
      // A slice is the mean of a line and the one before, against noise.
      levels.set(line);
      const isInView = scanner.add(line.fill(0), comb, ahead, course(ahead / spacing), 0.5);
      if (step === 0) continue;
      for (let at = 0; at < comb.count; at++) levels[at] += line[at];
      const x = axis === "x" ? origin.x + ahead : origin.x;
      const y = axis === "y" ? origin.y + ahead : origin.y;
      slices.push(sliceOf(levels, flank, polarity, x, y, isInView));
    }
    return { slices, course };
  });

  const crossings = site.crossings.map((crossing) => {
    const scanner = new Scanner(frame, survey.view, { ...placeOf(crossing), angle: 0 });
    return cornerContrasts(scanner, tapeWidthMm / 2 + FLANK_MM, polarity);
  });
  return { roads, crossings };
}

function sliceOf(
  levels: Float32Array,
  flank: number,
  polarity: Polarity,
  x: number,
  y: number,
  isInView: boolean,
): Slice {
  const middle = levels.length >> 1;
  // The tape may be a step off its course.
  let tape = meanOfThree(levels, middle);
  for (let at = middle - 1; at <= middle + 1; at += 2)
    tape = polarity * Math.min(polarity * tape, polarity * meanOfThree(levels, at));
  const right = meanOfThree(levels, middle - flank);
  const left = meanOfThree(levels, middle + flank);
  const rightContrast = contrastOf(tape, right, polarity);
  const leftContrast = contrastOf(tape, left, polarity);
  let darkestBeside = 255;
  for (let steps = flank + 1; steps <= middle; steps++)
    darkestBeside = Math.min(darkestBeside, levels[middle - steps], levels[middle + steps]);
  return {
    x,
    y,
    isInView,
    tape,
    floor: Math.max(left, right),
    strongContrast: Math.max(leftContrast, rightContrast),
    weakContrast: Math.min(leftContrast, rightContrast),
    darkestBeside,
  };
}

function cornerContrasts(scanner: Scanner, cornerMm: number, polarity: Polarity): number[] {
  const levels = new Float32Array(SPOT.count);
  let isInView = true;
  const levelAt = (east: number, north: number): number => {
    levels.fill(0);
    for (let line = -1; line <= 1; line++)
      isInView = scanner.add(levels, SPOT, east + line * SPOT.stepMm, north, 1 / 3) && isInView;
    return meanOfThree(levels, 1);
  };
  const tape = levelAt(0, 0);
  const contrasts: number[] = [];
  for (const east of [-cornerMm, cornerMm])
    for (const north of [-cornerMm, cornerMm]) contrasts.push(contrastOf(tape, levelAt(east, north), polarity));
  return isInView ? contrasts : [];
}
