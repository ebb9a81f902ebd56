// The odometer's limits. The navigator reads them too, so this file uses nothing of the brick.

/** The odometer's units in a millimetre, unless `MM` in odometer.ts is changed. */
export const USUAL_MM = 20;
/** In the odometer's units. A road and a third must fit in 16 bits. */
export const LONGEST_ROAD = 24_000;
