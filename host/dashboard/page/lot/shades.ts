// The colours of a floor and of tape that are not simply white and black.
import type { Scenery } from "../../../sim/physics/picture.js";

const WHITE = [241, 238, 230] as const;
const BLACK = [29, 32, 39] as const;

/** From 0 for white to 1 for black. */
export function colourOf(shade: number): string {
  return `rgb(${WHITE.map((level, channel) => Math.round(level + shade * (BLACK[channel] - level))).join(",")})`;
}

/** A dark theme swaps black and white, which would mislead in a world where shades matter. */
export function hasOwnShades({ shades, tape }: Scenery): boolean {
  return shades.floor > 0 || tape.some(({ shade }) => shade !== undefined);
}
