// The pixels that a shape on the floor covers.

import { coverage, distance, type Point } from "../../geometry/plane.js";
import { boundsOf, type Shape } from "../../geometry/shapes.js";
import type { View } from "../../vision/view.js";

/** Each pixel, and the share of it. */
export interface Footprint {
  readonly indexes: readonly number[];
  readonly shares: readonly number[];
}

/** A pixel's light comes from a spot of this many pixels' radius. */
const BLUR = 0.8;

/** Floor this far outside a camera's corners is drawn too. */
export const SURROUNDINGS_MM = 500;

export function footprintOf(view: View, shape: Shape): Footprint {
  const { width, height } = view.size;
  const bounds = boundsOf([shape]);
  // A long wall may pass behind the camera, where perspective has no meaning, so only the part near the lot counts.
  const [from, to] = view.area;
  const west = Math.max(bounds.west, from.x - SURROUNDINGS_MM);
  const east = Math.min(bounds.east, to.x + SURROUNDINGS_MM);
  const south = Math.max(bounds.south, from.y - SURROUNDINGS_MM);
  const north = Math.min(bounds.north, to.y + SURROUNDINGS_MM);
  if (west > east || south > north) return { indexes: [], shares: [] };
  const corners = [west, east].flatMap((x) => [south, north].map((y) => view.toPixel({ x, y })));
  const [[left, right], [top, bottom]] = [width, height].map((count, axis) => {
    const places = corners.map((corner) => corner[axis]);
    return [Math.max(0, Math.floor(Math.min(...places) - 1)), Math.min(count - 1, Math.max(...places) + 1)];
  });
  const radius = BLUR * view.pixelSpanAt(view.toFloor((left + right) / 2, (top + bottom) / 2));
  const indexes: number[] = [];
  const shares: number[] = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const share = shareCovered(shape, view.toFloor(x, y), radius);
      if (share <= 0) continue;
      indexes.push(y * width + x);
      shares.push(share);
    }
  }
  return { indexes, shares };
}

function shareCovered(shape: Shape, spot: Point, radius: number): number {
  if (!("radius" in shape)) return coverage(shape, spot, radius);
  return Math.min(1, (shape.radius - distance(shape, spot) + radius) / (2 * radius));
}
