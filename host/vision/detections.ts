// Detects objects, and tells them from shadows. A shadow keeps the contrast of tape and floor, and an object hides it.
import type { CrossingLevels, Levels, LotLevels, Slice } from "./levels.js";
import { DIMMEST, LEAST_CONTRAST, quantile } from "./scanner.js";

/** `hidden` is something on the tape, and `beside` is something next to it. What is `uncertain` may be a shadow. */
export type Detection = "clear" | "hidden" | "beside" | "uncertain";

export interface Detections {
  /** For each slice of each road. */
  readonly roads: readonly (readonly Detection[])[];
  readonly crossings: readonly Detection[];
}

/** More contrast than this varies with the focus, and proves no more. */
const MOST_CONTRAST = 160;
/** A band with this much contrast is too black for a shadow. */
const BLACK_CONTRAST = 130;
/** Shares of the usual contrast. The weak side may lie in a shadow that misses the tape. */
const KEPT = { strong: 0.45, weak: 0.2, alone: 0.75 } as const;
/** The lot's contrast is that of the road at this rank, which is high enough to leave out the covered ones. */
const BARE_ROADS = 0.7;
/** Far tape is thin and blurred, so a road may have as little as this share of the lot's contrast. */
const FAINTEST_ROAD = 0.5;
/** As shares of the floor's level. Room light leaves more than this in a shadow. */
const BLACK = { surely: 0.11, perhaps: 0.25 } as const;
/** Levels within this factor of each other may be of the same surface. */
const ALIKE = 1.4;
/** The blurred edge of an object is shorter than this. */
const SHADE_SLICES = 6;
/** Where a reference shows no tape, a level that changes by this factor may be a car. */
const CHANGE_FACTOR = 1.8;

export function detect(now: LotLevels, reference: LotLevels | undefined): Detections {
  const contrasts = (reference ?? now).roads.map(({ contrast }) => Math.min(contrast, MOST_CONTRAST));
  const lotContrast = Math.max(LEAST_CONTRAST, quantile(contrasts, BARE_ROADS));
  const onTape = now.roads.map(({ slices }, road) => {
    const usual = Math.min(lotContrast, Math.max(contrasts[road], FAINTEST_ROAD * lotContrast));
    const before = reference?.roads[road].slices;
    return slices.map((slice, index) => (before ? compared(slice, before, index, usual) : tapeIn(slice, usual)));
  });
  const shade = deepestShade(now, onTape);
  const roads = now.roads.map(({ slices }, road) =>
    slices.map((slice, index): Detection => {
      const found = onTape[road][index];
      if (found === "hidden" || !slice.isInView) return found;
      const beside = besideTape(slice, reference?.roads[road].slices[index], shade);
      return beside === "clear" ? found : beside;
    }),
  );
  const crossings = now.crossings.map((crossing, index): Detection => {
    if (!crossing) return "clear";
    const then = reference?.crossings[index];
    const shown = ({ contrasts }: CrossingLevels): number =>
      contrasts.filter((it) => it >= KEPT.weak * lotContrast).length;
    const missing = (then ? shown(then) : crossing.contrasts.length) - shown(crossing);
    if (missing > 2) return "hidden";
    const beside = besideTape(crossing, then, shade);
    return beside === "clear" && missing === 2 ? "uncertain" : beside;
  });
  return { roads, crossings };
}

function tapeIn({ isInView, strongContrast, weakContrast, edgeContrast }: Slice, usual: number): Detection {
  if (!isInView) return "uncertain";
  if (strongContrast < KEPT.strong * usual) return "hidden";
  if (weakContrast >= KEPT.weak * usual) return "clear";
  // One edge alone is tape next to a shadow as dark as itself, or the side of a dark car. Beyond a car there is floor.
  return strongContrast >= KEPT.alone * usual && edgeContrast < BLACK_CONTRAST ? "uncertain" : "hidden";
}

function compared(slice: Slice, reference: readonly Slice[], index: number, usual: number): Detection {
  const then = reference[index];
  if (!then.isInView || !slice.isInView) return "uncertain";
  // The two pictures may be a slice apart.
  const previous = reference[index - 1] ?? then;
  const next = reference[index + 1] ?? then;
  const contrast = Math.min(usual, previous.weakContrast, then.weakContrast, next.weakContrast);
  if (contrast >= Math.max(LEAST_CONTRAST, KEPT.weak * usual)) return tapeIn(slice, contrast);
  if (tapeIn(slice, usual) === "clear") return "clear";
  const isLike = ({ tape }: Slice): boolean =>
    Math.max(tape, slice.tape) <= CHANGE_FACTOR * Math.min(tape, slice.tape) + DIMMEST / 4;
  return isLike(previous) || isLike(then) || isLike(next) ? "clear" : "uncertain";
}

/** The level of the dimmest stretch of floor on which tape still shows, and which must therefore be in a shadow. */
function deepestShade({ roads }: LotLevels, detections: readonly (readonly Detection[])[]): number {
  let deepest = 255;
  for (const [road, { slices }] of roads.entries()) {
    for (let end = SHADE_SLICES; end <= slices.length; end += SHADE_SLICES / 2) {
      let lightest = 0;
      for (let index = end - SHADE_SLICES; index < end; index++)
        lightest = Math.max(lightest, detections[road][index] === "clear" ? slices[index].flank : 255);
      deepest = Math.min(deepest, lightest);
    }
  }
  return deepest;
}

/** With no tape under it, only its blackness tells an object from a shadow. */
function besideTape({ darkestBeside, floor, tape }: Levels, then: Levels | undefined, shade: number): Detection {
  if (floor < DIMMEST || darkestBeside > BLACK.perhaps * floor) return "clear";
  if (then && then.darkestBeside < 2 * BLACK.perhaps * then.floor) return "clear";
  if (darkestBeside > shade / ALIKE) return "clear";
  const hasBlackShadow = shade <= BLACK.perhaps * floor;
  if (darkestBeside <= BLACK.surely * floor && !hasBlackShadow) return "beside";
  return darkestBeside > ALIKE * tape ? "clear" : "uncertain";
}
