// The pixels that a box on the floor covers.
import type { View } from "../../vision/view.js";
import { type Box, coverage, offset } from "../world/geometry.js";

/** Each pixel, and the share of it. */
export interface Footprint {
  readonly indexes: readonly number[];
  readonly shares: readonly number[];
}

/** A pixel's light comes from a spot of this many pixels' radius. */
const BLUR = 0.8;

export function footprintOf(view: View, box: Box): Footprint {
  const { width, height } = view.size;
  const pose = { x: box.x, y: box.y, angle: Math.atan2(box.sin, box.cos) };
  const corners = [-1, 1].flatMap((end) =>
    [-1, 1].map((side) => view.toPixel(offset(pose, end * box.halfLength, side * box.halfWidth))),
  );
  const [[left, right], [top, bottom]] = [width, height].map((count, axis) => {
    const places = corners.map((corner) => corner[axis]);
    return [Math.max(0, Math.floor(Math.min(...places) - 1)), Math.min(count - 1, Math.max(...places) + 1)];
  });
  const radius = BLUR * view.pixelSpanAt(view.toFloor((left + right) / 2, (top + bottom) / 2));
  const indexes: number[] = [];
  const shares: number[] = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const share = coverage(box, view.toFloor(x, y), radius);
      if (share <= 0) continue;
      indexes.push(y * width + x);
      shares.push(share);
    }
  }
  return { indexes, shares };
}
