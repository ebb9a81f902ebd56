// Finds the lot in each frame: where it was in the last one, or else near where the camera's corners put it.
import type { Pose } from "../geometry/plane.js";
import type { Frame } from "./frame.js";
import { refit } from "./refit.js";
import { DIMMEST, median, type Polarity } from "./scanner.js";
import { STATION_SHARES, type Survey, seenShare, showsGrid, stationsOf, survey } from "./stations.js";
import type { View } from "./view.js";
import type { ZoneMap } from "./zones.js";

/** Why a frame says nothing of any road. */
export interface Blindness {
  readonly state: "dark" | "lost";
  readonly reason: string;
}

const TOO_DARK: Blindness = { state: "dark", reason: "The picture is too dark. Light the lot, or uncover the lens." };
export const NO_TAPE: Blindness = {
  state: "dark",
  reason: "The picture shows no tape where the roads should be. Check the lens, the light and the corners.",
};
export const MISFIT: Blindness = {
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
/** With ridges at fewer of its stations, the picture is of no grid at all. */
const LEAST_TAPE_SHARE = 0.15;

export class Registration {
  private readonly stations: readonly Pose[];
  private fitted: Survey | undefined;

  constructor(
    private readonly layout: ZoneMap,
    private readonly spacing: number,
    private readonly polarity: Polarity,
  ) {
    this.stations = stationsOf(layout.zones, spacing);
  }

  /** Roads that are `still` have not changed since the frame that gave the `last` survey. */
  find(frame: Frame, last?: Survey, still: readonly boolean[] = []): Survey | Blindness {
    const { fitted, layout, stations, polarity } = this;
    // Tape past the crossings belongs to no road, and can wait until most of the lot has changed.
    const isMostlyStill = still.filter(Boolean).length > still.length / 2;
    const known = last?.probes.map((it, index) =>
      (still[Math.floor(index / STATION_SHARES.length)] ?? isMostlyStill) ? it : undefined,
    );
    const near = survey(frame, fitted?.view ?? layout.view, stations, CROOKED_MM, polarity, known);
    if (median(near.probes.map(({ light = DIMMEST }) => light)) < DIMMEST) return TOO_DARK;
    if (fitted && isSteady(fitted, near) && showsGrid(near, layout.zones)) return near;
    const wide = this.survey(frame, layout.view, SEARCH_REACH * this.spacing);
    if (seenShare(wide.probes, layout.zones) < LEAST_TAPE_SHARE) return NO_TAPE;
    // Where the lot was is tried too, since a wide search can be led astray by other lines on the floor.
    let best = this.better(this.settle(frame, wide), this.settle(frame, near));
    for (const start of this.otherStarts())
      best ??= this.settle(frame, this.survey(frame, start, SEARCH_REACH * this.spacing));
    this.fitted = best ?? fitted;
    return best ?? MISFIT;
  }

  private survey(frame: Frame, view: View, reachMm: number): Survey {
    return survey(frame, view, this.stations, reachMm, this.polarity);
  }

  /** Gives nothing unless it ends on the lot's grid, within a nudge of the corners. */
  private settle(frame: Frame, first: Survey): Survey | undefined {
    const second = this.survey(frame, refit(first, this.stations), 2 * CROOKED_MM);
    const last = this.survey(frame, refit(second, this.stations), CROOKED_MM);
    const { view, zones } = this.layout;
    const isNudge = last.view.distanceFrom(view) <= FARTHEST_NUDGE * Math.hypot(frame.width, frame.height);
    return isNudge && showsGrid(last, zones) ? last : undefined;
  }

  private better(a: Survey | undefined, b: Survey | undefined): Survey | undefined {
    if (!a || !b) return a ?? b;
    return seenShare(b.probes, this.layout.zones) > seenShare(a.probes, this.layout.zones) ? b : a;
  }

  private otherStarts(): View[] {
    const { view } = this.layout;
    const { width, height } = view.size;
    const shifted = (right: number, down: number): View =>
      view.withCorners(view.corners.map(([x, y]) => [x + right * width, y + down * height]));
    return START_SHIFTS.flatMap((right) => START_SHIFTS.map((down) => shifted(right, down))).slice(1);
  }
}

function isSteady(then: Survey, now: Survey): boolean {
  const before = then.probes.filter(({ ridge }) => ridge);
  const kept = then.probes.filter(({ ridge }, index) => {
    const present = now.probes[index].ridge;
    return ridge && present && Math.abs(present.offsetMm - ridge.offsetMm) <= STEADY.mm;
  });
  return kept.length >= STEADY.share * before.length;
}
