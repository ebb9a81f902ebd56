// The light across a strip of road, from one side to the other.
import { ACROSS_STEP_MM, SAMPLES_ACROSS, SAMPLES_ALONG, type Strip } from "./zones.js";

export interface Profile {
  readonly darkest: number;
  readonly lightest: number;
  /** Whether anything stands out from the floor. */
  readonly hasContrast: boolean;
  /** How much of the width is nearly as dark as the darkest. A shadow is not. */
  readonly darkMm: number;
}

const LEAST_CONTRAST = 16;
const LEAST_CONTRAST_SHARE = 0.2;
const DARK_SHARE = 0.3;
const levels = new Float32Array(SAMPLES_ACROSS);

export function profileOf(pixels: Uint8Array, strip: Strip): Profile {
  let darkest = 255;
  let lightest = 0;
  for (let step = 0, index = 0; step < SAMPLES_ACROSS; step++) {
    let sum = 0;
    for (let along = 0; along < SAMPLES_ALONG; along++) sum += pixels[strip[index++]];
    levels[step] = sum / SAMPLES_ALONG;
    darkest = Math.min(darkest, levels[step]);
    lightest = Math.max(lightest, levels[step]);
  }
  const contrast = lightest - darkest;
  let darkSteps = 0;
  for (let step = 0; step < SAMPLES_ACROSS; step++) if (levels[step] <= darkest + DARK_SHARE * contrast) darkSteps++;
  const hasContrast = contrast >= Math.max(LEAST_CONTRAST, LEAST_CONTRAST_SHARE * lightest);
  return { darkest, lightest, hasContrast, darkMm: darkSteps * ACROSS_STEP_MM };
}
