// The spots at which a frame's tape is measured, and whether what is found there is the lot's grid.

import { offset, type Pose } from "../geometry/plane.js";
import { type Crossing, HEADINGS, halfwayAlong, MAX_CROSSINGS, neighbour, roadName } from "../world/grid.js";
import type { Frame } from "./frame.js";
import { type Probe, probe } from "./ridge.js";
import { DIMMEST, median, type Polarity } from "./scanner.js";
import type { View } from "./view.js";
import type { Zone } from "./zones.js";

export interface Survey {
  readonly view: View;
  /** One for each station. */
  readonly probes: readonly Probe[];
  readonly tapeWidthMm: number;
}

/** Each road has a station at these shares of its length. They come first, in the order of the zones. */
export const STATION_SHARES: readonly number[] = [0.2, 0.35, 0.5, 0.65, 0.8];
const OVERHANG_STATION_MM = 60;
/** A ridge that is this many times as wide as most is a car, and one that is so much narrower is a crack. */
const WIDTH_FACTOR = 1.7;
const LEAST_SEEN_SHARE = { lot: 0.5, line: 0.3 } as const;

/** Each point faces along its tape. */
export function stationsOf(zones: readonly Zone[], spacing: number): Pose[] {
  const onRoads = zones.flatMap(({ road, pose, leftMm }) => {
    const middle = { ...halfwayAlong(road, spacing), angle: pose.angle };
    return STATION_SHARES.map((share) => offset(middle, (share - 0.5) * spacing, leftMm));
  });
  // Only the tape that runs on past the crossings shows a slide along a single row. A lot need not have it.
  const roads = new Set(zones.flatMap(({ road: [from, to] }) => [roadName([from, to]), roadName([to, from])]));
  const overhangs = crossingsOf(zones).flatMap((crossing) =>
    HEADINGS.filter((heading) => !roads.has(roadName([crossing, neighbour(crossing, heading)]))).map((heading) => {
      const centre = { x: crossing[0] * spacing, y: crossing[1] * spacing, angle: (heading * Math.PI) / 2 };
      return offset(centre, OVERHANG_STATION_MM, 0);
    }),
  );
  return [...onRoads, ...overhangs];
}

/** A camera knows its roads, but not the size of its lot. */
export const crossingKey = ([column, row]: Crossing): number => row * MAX_CROSSINGS + column;

export function crossingsOf(zones: readonly Zone[]): Crossing[] {
  return [...new Map(zones.flatMap(({ road }) => road.map((crossing) => [crossingKey(crossing), crossing]))).values()];
}

/** Stations with a `known` probe are not read again. */
export function survey(
  frame: Frame,
  view: View,
  stations: readonly Pose[],
  reachMm: number,
  polarity: Polarity,
  known: readonly (Probe | undefined)[] = [],
): Survey {
  const found = stations.map((pose, index) => known[index] ?? probe(frame, view, pose, reachMm, polarity));
  const tapeWidthMm = median(found.filter(({ ridge }) => ridge).map(({ ridge }) => ridge?.widthMm ?? 0));
  const isTape = ({ ridge }: Probe): boolean =>
    ridge !== undefined && ridge.widthMm < WIDTH_FACTOR * tapeWidthMm && ridge.widthMm > tapeWidthMm / WIDTH_FACTOR;
  return {
    view,
    tapeWidthMm,
    probes: found.map((it) => (!it.ridge || isTape(it) ? it : { light: it.light, isMisshapen: true })),
  };
}

/** Of the stations on roads. */
export function seenShare(probes: readonly Probe[], zones: readonly Zone[]): number {
  const count = zones.length * STATION_SHARES.length;
  return probes.slice(0, count).filter(({ ridge }) => ridge).length / count;
}

/**
 * A grid also matches itself one line off, but for its last line and the roads that lead to it. So each line, and each
 * set of roads between two lines, has to show tape.
 */
export function showsGrid({ probes }: Survey, zones: readonly Zone[]): boolean {
  if (seenShare(probes, zones) < LEAST_SEEN_SHARE.lot) return false;
  const lines = new Map<number, Probe[]>();
  const rungs = new Map<number, Probe[]>();
  for (const [index, { road, pose }] of zones.entries()) {
    const axis = pose.angle === 0 ? 0 : 1;
    const own = probes.slice(index * STATION_SHARES.length, (index + 1) * STATION_SHARES.length);
    const line = 2 * road[0][1 - axis] + axis;
    const rung = 2 * road[0][axis] + axis;
    lines.set(line, own.concat(lines.get(line) ?? []));
    rungs.set(rung, own.concat(rungs.get(rung) ?? []));
  }
  const showsTape = (group: readonly Probe[]): boolean =>
    group.filter(({ ridge, isMisshapen }) => ridge ?? isMisshapen).length >= LEAST_SEEN_SHARE.line * group.length;
  // One obstacle can hide a line that is a single road, and a line may be unlit or out of the picture.
  const isExcused = (line: readonly Probe[]): boolean =>
    line.length === STATION_SHARES.length || median(line.map(({ light = 0 }) => light)) < DIMMEST;
  return [...rungs.values()].every(showsTape) && [...lines.values()].every((it) => showsTape(it) || isExcused(it));
}
