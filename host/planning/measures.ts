// The sizes of what lies in a lot, in millimetres.

export const TAPE_WIDTH_MM = 19;
/** Tape runs on past a crossing where no road does, so that each is a full cross. */
export const OVERHANG_MM = 100;
