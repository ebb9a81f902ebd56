/** Two points on the straight line from an analogue distance sensor's raw level to its distance. */
export interface RangeMapping {
  /** The shortest distance that the sensor tells, and its raw level there. */
  readonly near: { readonly raw: number; readonly millimetres: number };
  /** The longest distance that it tells, and its raw level there, which may be the lower of the two. */
  readonly far: { readonly raw: number; readonly millimetres: number };
}

/** What `rangeSensor` assumes if it is given no mapping, and what a simulated range sensor gives by default. */
export const DEFAULT_RANGE_MAPPING: RangeMapping = {
  near: { raw: 100, millimetres: 0 },
  far: { raw: 1000, millimetres: 300 },
};
