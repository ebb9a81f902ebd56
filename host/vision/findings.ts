// Tells things from shadows. A shadow dims tape and floor alike, and so keeps their contrast. A thing hides it.
import type { CrossingReading, Readings, Slice, Surround } from "./readings.js";
import { DIMMEST, LEAST_CONTRAST, quantile } from "./scanner.js";

/** `hidden` is something on the tape, and `beside` is something next to it. What is `doubtful` may be a shadow. */
export type Finding = "clear" | "hidden" | "beside" | "doubtful";

export interface Findings {
  /** For each slice of each road. */
  readonly roads: readonly (readonly Finding[])[];
  readonly crossings: readonly Finding[];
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
/** Levels within this factor of each other may be of the same thing. */
const ALIKE = 1.4;
/** The blurred edge of a thing is shorter than this. */
const SHADE_SLICES = 6;
/** Where a reference shows no tape, a level that changes by this factor may be a car. */
const CHANGE_FACTOR = 1.8;

export function findingsIn(now: Readings, reference: Readings | undefined): Findings {
  const contrasts = (reference ?? now).roads.map(({ contrast }) => Math.min(contrast, MOST_CONTRAST));
  const lotContrast = Math.max(LEAST_CONTRAST, quantile(contrasts, BARE_ROADS));
  const onTape = now.roads.map(({ slices }, road) => {
    const usual = Math.min(lotContrast, Math.max(contrasts[road], FAINTEST_ROAD * lotContrast));
    const before = reference?.roads[road].slices;
    return slices.map((slice, index) => (before ? compared(slice, before, index, usual) : tapeIn(slice, usual)));
  });
  const shade = deepestShade(now, onTape);
  const roads = now.roads.map(({ slices }, road) =>
    slices.map((slice, index): Finding => {
      const found = onTape[road][index];
      if (found === "hidden" || !slice.isInView) return found;
      const beside = besideTape(slice, reference?.roads[road].slices[index], shade);
      return beside === "clear" ? found : beside;
    }),
  );
  const crossings = now.crossings.map((crossing, index): Finding => {
    if (!crossing) return "clear";
    const then = reference?.crossings[index];
    const shown = ({ contrasts }: CrossingReading): number =>
      contrasts.filter((it) => it >= KEPT.weak * lotContrast).length;
    const missing = (then ? shown(then) : crossing.contrasts.length) - shown(crossing);
    if (missing > 2) return "hidden";
    const beside = besideTape(crossing, then, shade);
    return beside === "clear" && missing === 2 ? "doubtful" : beside;
  });
  return { roads, crossings };
}

function tapeIn({ isInView, strongContrast, weakContrast, edgeContrast }: Slice, usual: number): Finding {
  if (!isInView) return "doubtful";
  if (strongContrast < KEPT.strong * usual) return "hidden";
  if (weakContrast >= KEPT.weak * usual) return "clear";
  // One edge alone is tape next to a shadow as dark as itself, or the side of a dark car. Beyond a car there is floor.
  return strongContrast >= KEPT.alone * usual && edgeContrast < BLACK_CONTRAST ? "doubtful" : "hidden";
}

function compared(slice: Slice, reference: readonly Slice[], index: number, usual: number): Finding {
  const then = reference[index];
  if (!then.isInView || !slice.isInView) return "doubtful";
  // The two pictures may be a slice apart.
  const previous = reference[index - 1] ?? then;
  const next = reference[index + 1] ?? then;
  const contrast = Math.min(usual, previous.weakContrast, then.weakContrast, next.weakContrast);
  if (contrast >= Math.max(LEAST_CONTRAST, KEPT.weak * usual)) return tapeIn(slice, contrast);
  if (tapeIn(slice, usual) === "clear") return "clear";
  const isLike = ({ tape }: Slice): boolean =>
    Math.max(tape, slice.tape) <= CHANGE_FACTOR * Math.min(tape, slice.tape) + DIMMEST / 4;
  return isLike(previous) || isLike(then) || isLike(next) ? "clear" : "doubtful";
}

/** The level of the dimmest stretch of floor on which tape still shows, and which must therefore be in a shadow. */
function deepestShade({ roads }: Readings, findings: readonly (readonly Finding[])[]): number {
  let deepest = 255;
  for (const [road, { slices }] of roads.entries()) {
    for (let end = SHADE_SLICES; end <= slices.length; end += SHADE_SLICES / 2) {
      let lightest = 0;
      for (let index = end - SHADE_SLICES; index < end; index++)
        lightest = Math.max(lightest, findings[road][index] === "clear" ? slices[index].flank : 255);
      deepest = Math.min(deepest, lightest);
    }
  }
  return deepest;
}

/** With no tape under it, only its blackness tells a thing from a shadow. */
function besideTape({ darkestBeside, floor, tape }: Surround, then: Surround | undefined, shade: number): Finding {
  if (floor < DIMMEST || darkestBeside > BLACK.perhaps * floor) return "clear";
  if (then && then.darkestBeside < 2 * BLACK.perhaps * then.floor) return "clear";
  if (darkestBeside > shade / ALIKE) return "clear";
  const hasBlackShadow = shade <= BLACK.perhaps * floor;
  if (darkestBeside <= BLACK.surely * floor && !hasBlackShadow) return "beside";
  return darkestBeside > ALIKE * tape ? "clear" : "doubtful";
}
