// Finds tape near a spot, as a narrow band that differs from the floor on both sides. A shadow's edge has only one.
import type { Pose } from "../geometry/plane.js";
import type { Frame } from "./frame.js";
import { contrastOf, LEAST_CONTRAST, levelAround, type Polarity, Scanner } from "./scanner.js";
import type { View } from "./view.js";

export interface Ridge {
  /** To the left of the spot. */
  readonly offsetMm: number;
  readonly widthMm: number;
}

export interface RidgeSample {
  readonly ridge?: Ridge;
  /** A band was found, but not of the tape's width. It may be tape under a narrow shadow. */
  readonly isMisshapen?: boolean;
  /** The lightest level there, or nothing if the spot is outside the picture. */
  readonly light?: number;
}

const STEP_MM = 4;
/** The floor is read this many steps to each side, which is clear of tape that is 60 mm wide. */
const FLANK_STEPS = 9;
/** Lines are averaged along the road, which evens out noise and a patterned floor. */
const LINES_MM = [-15, -5, 5, 15];
const LEAST_DIFFERENCE = 10;

/** Takes the strongest ridge within reach. */
export function findRidge(frame: Frame, view: View, pose: Pose, reachMm: number, polarity: Polarity): RidgeSample {
  const reach = Math.ceil(reachMm / STEP_MM);
  const middle = reach + FLANK_STEPS + 1;
  const scanLine = { count: 2 * middle + 1, stepMm: STEP_MM };
  const sums = new Int32Array(scanLine.count);
  const scanner = new Scanner(frame, view, pose, scanLine);
  for (const ahead of LINES_MM) if (!scanner.add(sums, 0, ahead, 0)) return {};

  let light = 0;
  let best = { at: 0, tape: 0, floor: 0, contrast: LEAST_CONTRAST };
  for (let at = middle - reach; at <= middle + reach; at++) {
    const tape = levelAround(sums, at, LINES_MM.length);
    const right = levelAround(sums, at - FLANK_STEPS, LINES_MM.length);
    const left = levelAround(sums, at + FLANK_STEPS, LINES_MM.length);
    const floor = polarity > 0 ? Math.min(left, right) : Math.max(left, right);
    light = Math.max(light, tape, left, right);
    if (polarity * (floor - tape) < LEAST_DIFFERENCE) continue;
    const contrast = contrastOf(tape, floor, polarity);
    if (contrast > best.contrast) best = { at, tape, floor, contrast };
  }
  if (best.at === 0) return { light };
  const halfway = (LINES_MM.length * (best.tape + best.floor)) / 2;
  const from = edgeOf(sums, best.at, -1, halfway, polarity);
  const to = edgeOf(sums, best.at, 1, halfway, polarity);
  return { light, ridge: { offsetMm: ((from + to) / 2 - middle) * STEP_MM, widthMm: (to - from) * STEP_MM } };
}

/** Where the levels first pass `halfway`, between two samples. */
function edgeOf(levels: Int32Array, start: number, direction: number, halfway: number, polarity: Polarity): number {
  let at = start;
  while (polarity * (halfway - levels[at + direction]) > 0) at += direction;
  const share = (halfway - levels[at]) / (levels[at + direction] - levels[at]);
  return at + direction * (share > 0 ? Math.min(share, 1) : 0);
}
