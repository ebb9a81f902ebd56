import type { RangeMapping } from "./index.js";

export type { RangeMapping };

/** What `rangeSensor` assumes if it is given no mapping, and what a simulated range sensor gives by default. */
export const DEFAULT_RANGE_MAPPING: RangeMapping = {
  near: { raw: 100, millimetres: 0 },
  far: { raw: 1000, millimetres: 300 },
};
