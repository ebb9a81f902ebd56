// Reads the floor from a frame as if from straight above, and compares its levels. A larger frame costs no more.
import type { Pose } from "../sim/world/geometry.js";
import type { Frame } from "./frame.js";
import type { View } from "./view.js";

/** Added to both sides of a ratio of levels, so that noise in the black is no contrast. */
const NOISE_FLOOR = 4;
/** Floor that is no lighter than this cannot be judged. */
export const DIMMEST = 40;

/** Samples in a line across a road, from its right to its left. The count is odd where one must lie in the middle. */
export interface Comb {
  readonly count: number;
  readonly stepMm: number;
}

/** Reads lines across one direction of a frame's floor. Beyond the frame's edge, that edge's pixels repeat. */
export class Scanner {
  private readonly cos: number;
  private readonly sin: number;

  constructor(
    private readonly frame: Frame,
    private readonly view: View,
    private readonly origin: Pose,
  ) {
    this.cos = Math.cos(origin.angle);
    this.sin = Math.sin(origin.angle);
  }

  /** Adds the levels of the line that is centred `ahead` of the origin and to its `left`. Tells if that spot is in view. */
  add(levels: Float32Array, { count, stepMm }: Comb, ahead: number, left: number, weight: number): boolean {
    const { cos, sin, origin } = this;
    const { width, height, pixels } = this.frame;
    const m = this.view.forward;
    const middle = (count - 1) / 2;
    const east = origin.x + ahead * cos - left * sin;
    const north = origin.y + ahead * sin + left * cos;
    const x = m[0] * east + m[1] * north + m[2];
    const y = m[3] * east + m[4] * north + m[5];
    const depth = m[6] * east + m[7] * north + m[8];
    const stepX = stepMm * (m[1] * cos - m[0] * sin);
    const stepY = stepMm * (m[4] * cos - m[3] * sin);
    const stepDepth = stepMm * (m[7] * cos - m[6] * sin);
    for (let index = 0; index < count; index++) {
      const steps = index - middle;
      const scale = 1 / (depth + steps * stepDepth);
      const column = Math.min(Math.max(((x + steps * stepX) * scale + 0.5) | 0, 0), width - 1);
      const row = Math.min(Math.max(((y + steps * stepY) * scale + 0.5) | 0, 0), height - 1);
      levels[index] += weight * pixels[row * width + column];
    }
    return x / depth >= -0.5 && x / depth < width - 0.5 && y / depth >= -0.5 && y / depth < height - 0.5;
  }
}

/** 1 for tape that is darker than the floor, and -1 for lighter tape. */
export type Polarity = 1 | -1;

/** How far tape stands out from the floor. It is the logarithm of a ratio, so a shadow over both leaves it as it is. */
export function contrastOf(tape: number, floor: number, polarity: Polarity): number {
  return polarity * Math.log((floor + NOISE_FLOOR) / (tape + NOISE_FLOOR));
}

export function meanOfThree(levels: Float32Array, middle: number): number {
  return (levels[middle - 1] + levels[middle] + levels[middle + 1]) / 3;
}

/** The number that this share of them lie under, or 0 if there are none. */
export function quantile(numbers: ArrayLike<number>, share: number): number {
  return new Float32Array(numbers).sort()[Math.floor(share * numbers.length)] ?? 0;
}

export const median = (numbers: ArrayLike<number>): number => quantile(numbers, 0.5);
