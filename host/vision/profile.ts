// The light across a strip of road, from one side to the other.
import { ACROSS_STEP_MM, SAMPLES_ACROSS, SAMPLES_ALONG, type Strip, ZONE } from "./zones.js";

export interface Profile {
  readonly darkest: number;
  readonly lightest: number;
  /** Whether anything stands out from the floor, and from the camera's noise. */
  readonly hasContrast: boolean;
  /** How much of the width is nearly as dark as the darkest. A shadow is not. */
  readonly darkMm: number;
  /** Whether some of that is within the zone's width. */
  readonly isDarkInZone: boolean;
}

const LEAST_CONTRAST = 16;
const LEAST_CONTRAST_SHARE = 0.2;
/** In standard deviations of a pixel. Noise alone spreads the steps' means over about two. */
const LEAST_CONTRAST_IN_NOISE = 3.5;
const DARK_SHARE = 0.3;
const levels = new Float32Array(SAMPLES_ACROSS);
const variances = new Float32Array(SAMPLES_ACROSS);

export function profileOf(pixels: Uint8Array, strip: Strip): Profile {
  let darkest = 255;
  let lightest = 0;
  for (let step = 0, index = 0; step < SAMPLES_ACROSS; step++) {
    let [sum, squares] = [0, 0];
    for (let along = 0; along < SAMPLES_ALONG; along++) {
      const level = pixels[strip[index++]];
      sum += level;
      squares += level * level;
    }
    levels[step] = sum / SAMPLES_ALONG;
    variances[step] = (squares - sum ** 2 / SAMPLES_ALONG) / (SAMPLES_ALONG - 1);
    darkest = Math.min(darkest, levels[step]);
    lightest = Math.max(lightest, levels[step]);
  }
  const contrast = lightest - darkest;
  // The median leaves out the steps that the tape's edges cross.
  const noise = Math.sqrt(variances.sort()[SAMPLES_ACROSS >> 1]);
  let [darkSteps, isDarkInZone] = [0, false];
  for (let step = 0; step < SAMPLES_ACROSS; step++) {
    if (levels[step] > darkest + DARK_SHARE * contrast) continue;
    darkSteps++;
    isDarkInZone ||= Math.abs(step + 0.5 - SAMPLES_ACROSS / 2) * ACROSS_STEP_MM < ZONE.width / 2;
  }
  const hasContrast =
    contrast >= Math.max(LEAST_CONTRAST, LEAST_CONTRAST_SHARE * lightest, LEAST_CONTRAST_IN_NOISE * noise);
  return { darkest, lightest, hasContrast, darkMm: darkSteps * ACROSS_STEP_MM, isDarkInZone };
}
