// Reads the floor from a frame as if from straight above, and compares its levels. A larger frame costs no more.
import type { Pose } from "../geometry/plane.js";
import type { Frame } from "./frame.js";
import type { View } from "./view.js";

/** Added to both sides of a ratio of levels, so that noise in the black is no contrast. */
const NOISE_FLOOR = 4;
/** Less contrast than this could be noise. */
export const LEAST_CONTRAST = 20;
/** Floor that is no lighter than this cannot be judged. */
export const DIMMEST = 40;

/** Samples in a line across a road, from its right to its left. The count is odd where one must lie in the middle. */
export interface ScanLine {
  readonly count: number;
  readonly stepMm: number;
}

/** Places in the picture are stepped in whole numbers, with this many bits for the fraction of a pixel. */
const FRACTION_BITS = 12;
const PIXEL = 2 ** FRACTION_BITS;

/** Reads lines across one direction of a frame's floor. Beyond the frame's edge, that edge's pixels repeat. */
export class Scanner {
  private readonly cos: number;
  private readonly sin: number;

  constructor(
    private readonly frame: Frame,
    private readonly view: View,
    private readonly origin: Pose,
    private readonly scanLine: ScanLine,
  ) {
    this.cos = Math.cos(origin.angle);
    this.sin = Math.sin(origin.angle);
  }

  /** Adds the line centred `ahead` of the origin and to its `left`, from `start` on. True if that spot is in view. */
  add(sums: Int32Array, start: number, ahead: number, left: number): boolean {
    const { cos, sin, origin } = this;
    const { count, stepMm } = this.scanLine;
    const { width, height, pixels } = this.frame;
    const m = this.view.forward;
    const east = origin.x + ahead * cos - left * sin;
    const north = origin.y + ahead * sin + left * cos;
    const scale = 1 / (m[6] * east + m[7] * north + m[8]);
    const x = scale * (m[0] * east + m[1] * north + m[2]);
    const y = scale * (m[3] * east + m[4] * north + m[5]);
    // The line is short, so its steps are taken to be even.
    const recession = m[7] * cos - m[6] * sin;
    const stepX = (PIXEL * stepMm * scale * (m[1] * cos - m[0] * sin - x * recession)) | 0;
    const stepY = (PIXEL * stepMm * scale * (m[4] * cos - m[3] * sin - y * recession)) | 0;
    let fineX = (PIXEL * (x + 0.5) - (stepX * (count - 1)) / 2) | 0;
    let fineY = (PIXEL * (y + 0.5) - (stepY * (count - 1)) / 2) | 0;
    for (let index = start; index < start + count; index++) {
      let column = fineX >> FRACTION_BITS;
      let row = fineY >> FRACTION_BITS;
      if (column < 0 || column >= width) column = column < 0 ? 0 : width - 1;
      if (row < 0 || row >= height) row = row < 0 ? 0 : height - 1;
      sums[index] += pixels[row * width + column];
      fineX = (fineX + stepX) | 0;
      fineY = (fineY + stepY) | 0;
    }
    return x >= -0.5 && x < width - 0.5 && y >= -0.5 && y < height - 0.5;
  }
}

/** 1 for tape that is darker than the floor, and -1 for lighter tape. */
export type Polarity = 1 | -1;

const LOGARITHMS = Int32Array.from({ length: 256 }, (_, level) => Math.round(100 * Math.log(level + NOISE_FLOOR)));

/**
 * How far tape stands out from the floor, for two whole levels. It is 100 times the logarithm of their ratio, so a
 * shadow over both leaves it as it is.
 */
export function contrastOf(tape: number, floor: number, polarity: Polarity): number {
  return polarity > 0 ? LOGARITHMS[floor] - LOGARITHMS[tape] : LOGARITHMS[tape] - LOGARITHMS[floor];
}

/** The whole level round a sample, in sums of this many lines. */
export function levelAround(sums: Int32Array, middle: number, lines: number): number {
  return ((sums[middle - 1] + sums[middle] + sums[middle + 1]) / (3 * lines) + 0.5) | 0;
}

/** The number that this share of them lie under, or 0 if there are none. */
export function quantile(numbers: readonly number[], share: number): number {
  return numbers.toSorted((a, b) => a - b)[Math.floor(share * numbers.length)] ?? 0;
}

export const median = (numbers: readonly number[]): number => quantile(numbers, 0.5);
