// How much darker than usual a light sensor reads, at a place and a time.

import { distance, type Point } from "../../geometry/plane.js";
import { type Ray, shareCovered } from "../../geometry/shapes.js";
import type { Solid, Solids } from "../../geometry/solids.js";
import { isClosedAt } from "../../world/closures.js";
import type { Lamp, Light } from "../../world/flaws.js";

export class Lighting {
  private present: readonly Light[] = [];
  private lit: readonly Lamp[] = [];

  constructor(
    private readonly lights: readonly Light[],
    private readonly lamps: readonly Lamp[],
  ) {
    this.advanceTo(0);
  }

  advanceTo(nowMs: number): void {
    if (this.lights.length > 0) this.present = this.lights.filter(({ schedule }) => isClosedAt(schedule, nowMs));
    if (this.lamps.length > 0) this.lit = this.lamps.filter(({ schedule }) => isClosedAt(schedule, nowMs));
  }

  /** In raw units, for a sensor that looks level. It gets half of a lamp that is 33 degrees to one side. */
  lamplightAt(eye: Ray, solids: Solids, self: Solid): number {
    let raw = 0;
    for (const lamp of this.lit) {
      const away = distance(eye, lamp);
      const ray = away > 0 ? { ...eye, cos: (lamp.x - eye.x) / away, sin: (lamp.y - eye.y) / away } : eye;
      const facing = ray.cos * eye.cos + ray.sin * eye.sin;
      if (facing > 0 && solids.range(ray, away, self) >= away)
        raw += (lamp.brighter * facing ** 4) / (1 + (away / lamp.reach) ** 2);
    }
    return raw;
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
