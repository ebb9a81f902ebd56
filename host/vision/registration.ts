// Finds the lot in each frame: where it was in the last one, or else near where the camera's corners put it.
import type { Pose } from "../geometry/plane.js";
import type { Frame } from "./frame.js";
import { refit } from "./refit.js";
import { DIMMEST, median, type Polarity } from "./scanner.js";
import { SAMPLE_SHARES, samplePointsOf, scanTape, seenShare, showsGrid, type TapeScan } from "./tape-scan.js";
import type { View } from "./view.js";
import type { ZoneMap } from "./zones.js";

/** Why no road can be classified in a frame. */
export interface FrameFault {
  readonly state: "dark" | "lost";
  readonly reason: string;
}

const TOO_DARK: FrameFault = { state: "dark", reason: "The picture is too dark. Light the lot, or uncover the lens." };
export const NO_TAPE: FrameFault = {
  state: "dark",
  reason: "The picture shows no tape where the roads should be. Check the lens, the light and the corners.",
};
export const MISFIT: FrameFault = {
  state: "lost",
  reason: "The corners do not fit a grid in the picture. Aim the camera as it was, or read its corners again.",
};

/** Tape may lie this far from a perfect grid. */
const CROOKED_MM = 24;
/** As a share of the spacing. A search that reached halfway would find the next line. */
const SEARCH_REACH = 0.4;
/** As a share of the picture's diagonal: room for a shift of 3%, a turn of 2 degrees and a slight zoom, all at once. */
const FARTHEST_NUDGE = 0.06;
/** In a lot of many roads a nudge may pass halfway to the next line, so searches also start this share of the picture away. */
const START_SHIFTS = [0, -0.025, 0.025];
/** The view is kept while this share of its ridges stay within so many millimetres. */
const STEADY = { share: 0.8, mm: 4 } as const;
/** With ridges at fewer of its sample points, the picture is of no grid at all. */
const LEAST_TAPE_SHARE = 0.15;

export class Registration {
  private readonly points: readonly Pose[];
  private fitted: TapeScan | undefined;

  constructor(
    private readonly layout: ZoneMap,

    private readonly polarity: Polarity,
  ) {
    this.points = samplePointsOf(layout);
  }

  /** Roads that are `still` have not changed since the frame that gave the `last` scan. */
  find(frame: Frame, last?: TapeScan, still: readonly boolean[] = []): TapeScan | FrameFault {
    const { fitted, layout, points, polarity } = this;
    // Tape past the crossings belongs to no road, and can wait until most of the lot has changed.
    const isMostlyStill = still.filter(Boolean).length > still.length / 2;
    const known = last?.samples.map((it, index) =>
      (still[Math.floor(index / SAMPLE_SHARES.length)] ?? isMostlyStill) ? it : undefined,
    );
    const near = scanTape(frame, fitted?.view ?? layout.view, points, CROOKED_MM, polarity, known);
    if (median(near.samples.map(({ light = DIMMEST }) => light)) < DIMMEST) return TOO_DARK;
    if (fitted && isSteady(fitted, near) && showsGrid(near, layout.zones)) return near;
    const reachMm = SEARCH_REACH * layout.view.spacing;
    const wide = this.scan(frame, layout.view, reachMm);
    if (seenShare(wide.samples, layout.zones) < LEAST_TAPE_SHARE) return NO_TAPE;
    // Where the lot was is tried too, since a wide search can be led astray by other lines on the floor.
    let best = this.better(this.settle(frame, wide), this.settle(frame, near));
    for (const start of this.otherStarts()) best ??= this.settle(frame, this.scan(frame, start, reachMm));
    this.fitted = best ?? fitted;
    return best ?? MISFIT;
  }

  private scan(frame: Frame, view: View, reachMm: number): TapeScan {
    return scanTape(frame, view, this.points, reachMm, this.polarity);
  }

  /** Gives nothing unless it ends on the lot's grid, within a nudge of the corners. */
  private settle(frame: Frame, first: TapeScan): TapeScan | undefined {
    const second = this.scan(frame, refit(first, this.points), 2 * CROOKED_MM);
    const last = this.scan(frame, refit(second, this.points), CROOKED_MM);
    const { view, zones } = this.layout;
    const isNudge = last.view.distanceFrom(view) <= FARTHEST_NUDGE * Math.hypot(frame.width, frame.height);
    return isNudge && showsGrid(last, zones) ? last : undefined;
  }

  private better(a: TapeScan | undefined, b: TapeScan | undefined): TapeScan | undefined {
    if (!a || !b) return a ?? b;
    return seenShare(b.samples, this.layout.zones) > seenShare(a.samples, this.layout.zones) ? b : a;
  }

  private otherStarts(): View[] {
    const { view } = this.layout;
    const { width, height } = view.size;
    const shifted = (right: number, down: number): View =>
      view.withCorners(view.corners.map(([x, y]) => [x + right * width, y + down * height]));
    return START_SHIFTS.flatMap((right) => START_SHIFTS.map((down) => shifted(right, down))).slice(1);
  }
}

function isSteady(then: TapeScan, now: TapeScan): boolean {
  const before = then.samples.filter(({ ridge }) => ridge);
  const kept = then.samples.filter(({ ridge }, index) => {
    const present = now.samples[index].ridge;
    return ridge && present && Math.abs(present.offsetMm - ridge.offsetMm) <= STEADY.mm;
  });
  return kept.length >= STEADY.share * before.length;
}
