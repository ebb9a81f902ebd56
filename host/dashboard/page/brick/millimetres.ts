import type { RangeMapping } from "../../../../robot/range-mapping.js";

/** As a program's `millimetres()` does, it follows the lines between the points, and stays within the two ends. */
export function millimetresOf(raw: number, { near, between = [], far }: RangeMapping): number {
  const points = [near, ...between, far].sort((a, b) => a.raw - b.raw);
  const below = points.findLast((point) => point.raw <= raw) ?? points[0];
  const above = points.find((point) => point.raw > raw) ?? below;
  const share = above === below ? 0 : (raw - below.raw) / (above.raw - below.raw);
  return Math.round(below.millimetres + share * (above.millimetres - below.millimetres));
}
