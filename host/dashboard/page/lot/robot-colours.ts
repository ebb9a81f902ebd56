/** By robot of a fleet. Dark text can be read on each, and none is shown without the robot's number. */
const COLOURS = ["#f5b400", "#4aa8f0", "#ee7fb8", "#35c290"] as const;

export const robotColourOf = (robot: number): string => COLOURS[robot % COLOURS.length];

/** A style that gives an element, and all within it, that robot's colour. */
export const styleOf = (robot: number): Record<string, string> => ({ "--own": robotColourOf(robot) });
