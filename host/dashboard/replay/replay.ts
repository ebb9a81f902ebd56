// A log, as the page is sent it to play.
import type { Figure } from "../../sim/physics/picture.js";
import type { Crossing } from "../../world/grid.js";
import type { LotView } from "../protocol.js";
import type { ReplayedShift } from "./shift-at.js";

/** Millimetres east and north, and then perhaps degrees. */
export type Place = readonly number[];

/** A `poses` line. */
export interface Frame {
  readonly atMs: number;
  readonly robots?: readonly Place[];
  readonly believed?: Place;
  /** Of every robot of a fleet. */
  readonly beliefs?: readonly Place[];
  readonly values?: readonly (readonly number[])[];
  readonly cars?: readonly Place[];
  readonly obstacles?: readonly Place[];
  readonly cans?: readonly Place[];
}

export interface ReplayLine {
  readonly atMs: number;
  readonly kind: string;
  readonly speaker: string;
  readonly words: string;
  /** Counted from 1. */
  readonly robot?: number;
  readonly motor?: { readonly output: string; readonly state: string };
  /** The crossings that the navigator plans to pass. */
  readonly route?: readonly Crossing[];
  /** The crossing that the robot has set out for. */
  readonly to?: Crossing;
}

export interface ReplayedRun {
  /** Null on a bench, or if the log has no world. */
  readonly lot: LotView | null;
  /** The shapes of the obstacles that move. */
  readonly movers: readonly Figure[];
  readonly goal?: Crossing;
  /** If it is of a guided fleet. */
  readonly shift?: ReplayedShift;
  /** Both lists are in the order of time. */
  readonly frames: readonly Frame[];
  readonly lines: readonly ReplayLine[];
  readonly endMs: number;
}

export interface Replay {
  readonly file: string;
  readonly isSimulated: boolean;
  readonly seed?: number;
  /** What the log lacks, and why. */
  readonly notes: readonly string[];
  /** At least one. A dashboard's log has one for each restart or trip. */
  readonly runs: readonly ReplayedRun[];
}

/** How many of a list that is in the order of time have happened. */
export function countUntil(timed: readonly { readonly atMs: number }[], nowMs: number): number {
  let least = 0;
  let most = timed.length;
  while (least < most) {
    const middle = (least + most) >> 1;
    if (timed[middle].atMs <= nowMs) least = middle + 1;
    else most = middle;
  }
  return least;
}

/** Between two frames, things move evenly, and robots turn the shorter way. */
export function frameAt(frames: readonly Frame[], nowMs: number): Frame | undefined {
  const count = Math.max(1, countUntil(frames, nowMs));
  const before = frames.at(count - 1);
  const after = frames.at(count);
  if (!before || !after || nowMs <= before.atMs) return before;
  const share = (nowMs - before.atMs) / (after.atMs - before.atMs);
  const between = (from: Place, to: Place = from): Place =>
    from.map((value, axis) => {
      const change = to[axis] - value;
      return value + share * (axis === 2 ? ((change + 540) % 360) - 180 : change);
    });
  const moved = (key: "robots" | "beliefs" | "obstacles" | "cans"): Place[] | undefined =>
    before[key]?.map((place, index) => between(place, after[key]?.at(index)));
  return {
    ...before,
    atMs: nowMs,
    robots: moved("robots"),
    beliefs: moved("beliefs"),
    obstacles: moved("obstacles"),
    cans: moved("cans"),
    believed: before.believed && between(before.believed, after.believed),
  };
}
