// Samples a frame's tape at fixed points, and checks that what is found there is the lot's grid.

import { addTo } from "../../common/add-to.js";
import { offset, type Pose } from "../geometry/plane.js";
import { HEADINGS, halfwayAlong, neighbour, roadName } from "../world/grid.js";
import { poseOf } from "../world/robots.js";
import type { Frame } from "./frame.js";
import { findRidge, type RidgeSample } from "./ridge.js";
import { DIMMEST, median, type Polarity } from "./scanner.js";
import type { View } from "./view.js";
import type { Zone, ZoneMap } from "./zones.js";

export interface TapeScan {
  readonly view: View;
  /** One for each sample point. */
  readonly samples: readonly RidgeSample[];
  readonly tapeWidthMm: number;
}

/** Each road is sampled at these shares of its length. Those points come first, in the order of the zones. */
export const SAMPLE_SHARES: readonly number[] = [0.2, 0.35, 0.5, 0.65, 0.8];
const OVERHANG_SAMPLE_MM = 60;
/** A ridge that is this many times as wide as most is a car, and one that is so much narrower is a crack. */
const WIDTH_FACTOR = 1.7;
const LEAST_SEEN_SHARE = { lot: 0.5, line: 0.3 } as const;

/** Each point faces along its tape. */
export function samplePointsOf({ view: { spacing }, zones, crossings }: ZoneMap): Pose[] {
  const onRoads = zones.flatMap(({ road, pose, leftMm }) => {
    const middle = { ...halfwayAlong(road, spacing), angle: pose.angle };
    return SAMPLE_SHARES.map((share) => offset(middle, (share - 0.5) * spacing, leftMm));
  });
  // Only the tape that runs on past the crossings shows a slide along a single row. A lot need not have it.
  const roads = new Set(zones.flatMap(({ road: [from, to] }) => [roadName([from, to]), roadName([to, from])]));
  const overhangs = crossings.flatMap((crossing) =>
    HEADINGS.filter((heading) => !roads.has(roadName([crossing, neighbour(crossing, heading)]))).map((heading) =>
      offset(poseOf({ crossing, heading }, spacing), OVERHANG_SAMPLE_MM, 0),
    ),
  );
  return [...onRoads, ...overhangs];
}

/** A point whose sample is `known` is not read again. */
export function scanTape(
  frame: Frame,
  view: View,
  points: readonly Pose[],
  reachMm: number,
  polarity: Polarity,
  known: readonly (RidgeSample | undefined)[] = [],
): TapeScan {
  const found = points.map((pose, index) => known[index] ?? findRidge(frame, view, pose, reachMm, polarity));
  const tapeWidthMm = median(found.filter(({ ridge }) => ridge).map(({ ridge }) => ridge?.widthMm ?? 0));
  const isTape = ({ ridge }: RidgeSample): boolean =>
    ridge !== undefined && ridge.widthMm < WIDTH_FACTOR * tapeWidthMm && ridge.widthMm > tapeWidthMm / WIDTH_FACTOR;
  return {
    view,
    tapeWidthMm,
    samples: found.map((it) => (!it.ridge || isTape(it) ? it : { light: it.light, isMisshapen: true })),
  };
}

/** The share of the points on roads at which tape was found. */
export function seenShare(samples: readonly RidgeSample[], zones: readonly Zone[]): number {
  const count = zones.length * SAMPLE_SHARES.length;
  return samples.slice(0, count).filter(({ ridge }) => ridge).length / count;
}

/**
 * A grid also matches itself one line off, but for its last line and the roads that lead to it. So each line, and each
 * set of roads between two lines, has to show tape.
 */
export function showsGrid({ samples }: TapeScan, zones: readonly Zone[]): boolean {
  if (seenShare(samples, zones) < LEAST_SEEN_SHARE.lot) return false;
  const lines = new Map<number, RidgeSample[]>();
  const rungs = new Map<number, RidgeSample[]>();
  for (const [index, { road, pose }] of zones.entries()) {
    const axis = pose.angle === 0 ? 0 : 1;
    const own = samples.slice(index * SAMPLE_SHARES.length, (index + 1) * SAMPLE_SHARES.length);
    addTo(lines, 2 * road[0][1 - axis] + axis, ...own);
    addTo(rungs, 2 * road[0][axis] + axis, ...own);
  }
  const showsTape = (group: readonly RidgeSample[]): boolean =>
    group.filter(({ ridge, isMisshapen }) => ridge ?? isMisshapen).length >= LEAST_SEEN_SHARE.line * group.length;
  // One obstacle can hide a line that is a single road, and a line may be unlit or out of the picture.
  const isExcused = (line: readonly RidgeSample[]): boolean =>
    line.length === SAMPLE_SHARES.length || median(line.map(({ light = 0 }) => light)) < DIMMEST;
  return [...rungs.values()].every(showsTape) && [...lines.values()].every((it) => showsTape(it) || isExcused(it));
}
