// The sizes of what lies in a lot, in millimetres.

/** Between the reference robot's wheels. */
export const REFERENCE_TRACK = 110;
/** From the middle of its axle to each of its light sensors. */
export const REFERENCE_EYE = { ahead: 60, aside: 20 } as const;
/** How far a bumper gives way, once pressed, before the body behind it is stopped. */
export const BUMPER_TRAVEL_MM = 4;
export const TAPE_WIDTH_MM = 19;
/** Tape runs on past a crossing where no road does, so that each is a full cross. */
export const OVERHANG_MM = 100;
/** The floor that has to be clear round the outer lines, for the bumper to swing. */
export const CLEAR_FLOOR_MM = 150;
/** As it is drawn. A lamp is in nobody's way. */
export const LAMP_RADIUS_MM = 40;
