// How much darker than usual a light sensor reads, at a place and a time.

import type { Point } from "../../geometry/plane.js";
import { shareCovered } from "../../geometry/shapes.js";
import { isClosedAt } from "../../world/closures.js";
import type { Light } from "../../world/flaws.js";

export class Lighting {
  private present: readonly Light[] = [];

  constructor(private readonly lights: readonly Light[]) {
    this.advanceTo(0);
  }

  advanceTo(nowMs: number): void {
    if (this.lights.length > 0) this.present = this.lights.filter(({ schedule }) => isClosedAt(schedule, nowMs));
  }

  /** In raw units. */
  darkeningAt(spot: Point): number {
    let raw = 0;
    for (const light of this.present) raw += light.raw * shareAt(light, spot);
    return raw;
  }
}

function shareAt({ area, slope }: Light, spot: Point): number {
  if (area) return shareCovered(area.shape, spot, area.blur / 2);
  if (!slope) return 1;
  const east = slope.to.x - slope.from.x;
  const north = slope.to.y - slope.from.y;
  const share = ((spot.x - slope.from.x) * east + (spot.y - slope.from.y) * north) / (east ** 2 + north ** 2);
  return Math.min(Math.max(share, 0), 1);
}
