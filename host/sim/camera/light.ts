// The light on a simulated lot: stronger on one side, with the soft shadows of things in the room.

import type { Random } from "../../../common/random.js";
import type { Size } from "../../vision/view.js";

/** The dim side has this much less than the bright one. */
const FALL_OFF = 0.3;
const SHADOWS = 3;
/** The share of the light that the deepest shadow takes. */
const DEEPEST = 0.3;

/** The share of full light that each pixel gets. */
export function lightOver({ width, height }: Size, random: Random): Float32Array {
  const angle = 2 * Math.PI * random();
  const alongX = Math.cos(angle);
  const alongY = Math.sin(angle);
  const span = Math.abs(alongX) * width + Math.abs(alongY) * height;
  const light = new Float32Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      light[y * width + x] = 1 - FALL_OFF * (0.5 + ((x - width / 2) * alongX + (y - height / 2) * alongY) / span);

  for (let count = 0; count < SHADOWS; count++) {
    const middleX = random() * width;
    const middleY = random() * height;
    const radius = (0.06 + 0.12 * random()) * width;
    const depth = DEEPEST * (0.4 + 0.6 * random());
    for (let y = Math.max(0, Math.ceil(middleY - radius)); y < Math.min(height, middleY + radius); y++) {
      for (let x = Math.max(0, Math.ceil(middleX - radius)); x < Math.min(width, middleX + radius); x++) {
        const inside = 1 - ((x - middleX) ** 2 + (y - middleY) ** 2) / radius ** 2;
        if (inside > 0) light[y * width + x] *= 1 - depth * Math.min(1, 3 * inside);
      }
    }
  }
  return light;
}
