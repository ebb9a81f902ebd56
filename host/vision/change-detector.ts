// Detects from a few pixels which roads look as they did when they were last read. Most do, and need not be read again.

import { offset } from "../geometry/plane.js";
import { halfwayAlong } from "../world/grid.js";
import type { Frame } from "./frame.js";
import type { View } from "./view.js";
import type { Zone } from "./zones.js";

/** The middle of the road is sampled at each step, and so is one of these distances to each side. */
const STEP_MM = 5;
const SIDES_MM = [7, 20, 36, 50];
/** A pixel has changed when it differs by this many levels and this share of the lighter one. */
const CHANGE = { levels: 12, share: 0.08 } as const;
/** One pixel may be noise. */
const FEWEST_CHANGES = 2;

interface PixelSet {
  readonly indexes: Int32Array;
  readonly levels: Uint8Array;
}

export class ChangeDetector {
  private readonly samples: readonly PixelSet[];

  /** The frame is the one in which every road has just been read. */
  constructor(
    frame: Frame,
    readonly view: View,
    zones: readonly Zone[],
  ) {
    this.samples = zones.map((zone) => {
      const indexes = indexesAlong(view, zone);
      const sample = { indexes, levels: new Uint8Array(indexes.length) };
      remember(frame, sample);
      return sample;
    });
  }

  /** For each zone, whether its road is as it was. The caller reads the others again, so they are remembered anew. */
  check(frame: Frame): boolean[] {
    return this.samples.map((sample) => {
      const isStill = countChanges(frame, sample) < FEWEST_CHANGES;
      if (!isStill) remember(frame, sample);
      return isStill;
    });
  }
}

function indexesAlong(view: View, { road, pose, leftMm }: Zone): Int32Array {
  const { spacing } = view;
  const { width, height } = view.size;
  const start = offset({ ...halfwayAlong(road, spacing), angle: pose.angle }, -spacing / 2, leftMm);
  const cos = Math.cos(start.angle);
  const sin = Math.sin(start.angle);
  const indexes: number[] = [];
  for (let step = 0; step * STEP_MM <= spacing; step++) {
    const ahead = step * STEP_MM;
    const side = SIDES_MM[step % SIDES_MM.length];
    for (let left = -side; left <= side; left += side) {
      const [x, y] = view.toPixel({ x: start.x + ahead * cos - left * sin, y: start.y + ahead * sin + left * cos });
      if (x >= 0 && x <= width - 1 && y >= 0 && y <= height - 1) indexes.push(Math.round(y) * width + Math.round(x));
    }
  }
  return new Int32Array(indexes);
}

function remember({ pixels }: Frame, { indexes, levels }: PixelSet): void {
  for (let at = 0; at < indexes.length; at++) levels[at] = pixels[indexes[at]];
}

function countChanges({ pixels }: Frame, { indexes, levels }: PixelSet): number {
  let count = 0;
  for (let at = 0; at < indexes.length; at++) {
    const level = pixels[indexes[at]];
    const difference = Math.abs(level - levels[at]);
    if (difference > CHANGE.levels && difference > CHANGE.levels + CHANGE.share * Math.max(level, levels[at])) count++;
  }
  return count;
}
