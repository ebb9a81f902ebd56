// What the cameras have seen of one road, and the cycle in it, if there is one.

import type { RoadState } from "../vision/frame-classifier.js";
import type { Closure } from "../world/closures.js";

/** A time during which the road was known to be free, or blocked. */
interface StateRun {
  readonly isBlocked: boolean;
  readonly fromMs: number;
  /** Whether the change itself was seen. A road is often hidden by the robot. */
  readonly isStartSeen: boolean;
  untilMs: number;
}

export interface Cycle {
  readonly closures: readonly Closure[];
  /** How far a change may stray from its time in the cycle. */
  readonly toleranceMs: number;
}

const KEPT_RUNS = 40;
/** Changes that must have come again, a period later, before it is believed. */
const REPEATS = 2;
/** So many changes may fail to, for each that does. */
const STRAY_SHARE = 0.25;
/** The periods that are tried end in one of the last so many changes. */
const LATEST_CHANGES = 3;
const CHECKED_PERIODS = 4;
const SHORTEST_PERIOD_MS = 3000;
const toleranceOf = (periodMs: number): number => Math.min(Math.max(800, 0.05 * periodMs), 2000);

export class RoadHistory {
  state: RoadState = "unknown";
  /** The lengths of the last stays that were seen to end. */
  readonly staysMs: number[] = [];
  /** Since when it has been blocked, as far as is known. */
  blockedSinceMs: number | undefined;
  /** The cycle that was found at the last change. */
  cycle: Cycle | undefined;
  private readonly runs: StateRun[] = [];

  get lastKnown(): RoadState {
    if (this.runs.length === 0) return "unknown";
    return this.blockedSinceMs === undefined ? "free" : "blocked";
  }

  /** Whether the present car was seen to come. */
  get hasBeenFree(): boolean {
    return this.runs.some(({ isBlocked }) => !isBlocked);
  }

  get lastSeenMs(): number {
    return this.runs.at(-1)?.untilMs ?? 0;
  }

  record(state: RoadState, atMs: number): void {
    const { runs, staysMs } = this;
    const isStartSeen = this.state !== "unknown";
    if (isStartSeen) runs[runs.length - 1].untilMs = atMs;
    this.state = state;
    if (state === "unknown") return;
    if (state === "free" && this.blockedSinceMs !== undefined)
      staysMs.push(runs[runs.length - 1].untilMs - this.blockedSinceMs);
    this.blockedSinceMs = state === "blocked" ? (this.blockedSinceMs ?? atMs) : undefined;
    runs.push({ isBlocked: state === "blocked", fromMs: atMs, untilMs: atMs, isStartSeen });
    for (const list of [runs, staysMs]) if (list.length > KEPT_RUNS) list.shift();
    this.cycle = findCycle(runs, atMs);
  }
}

/** The shortest period after which the road has done the same again. */
function findCycle(all: readonly StateRun[], nowMs: number): Cycle | undefined {
  const gapsOf = (changes: readonly StateRun[], latest: readonly StateRun[]): number[] =>
    latest.flatMap((late) =>
      changes.filter(({ isBlocked }) => isBlocked === late.isBlocked).map(({ fromMs }) => late.fromMs - fromMs),
    );
  const allChanges = all.filter(({ isStartSeen }) => isStartSeen);
  const guesses = gapsOf(allChanges, allChanges.slice(-LATEST_CHANGES)).filter((gap) => gap >= SHORTEST_PERIOD_MS);

  for (const guessMs of guesses.sort((a, b) => a - b)) {
    const toleranceMs = toleranceOf(guessMs);
    const runs = all.filter(({ untilMs }) => untilMs > nowMs - CHECKED_PERIODS * guessMs);
    const changes = runs.filter(({ isStartSeen }) => isStartSeen);
    const repeats = gapsOf(changes, changes).filter((gap) => Math.abs(gap - guessMs) <= toleranceMs);
    // Among many changes some repeat by chance, so all must but for those that were hidden a period before.
    const wasSeenAt = (atMs: number): boolean =>
      runs.some(({ fromMs, untilMs }) => fromMs + toleranceMs < atMs && atMs < untilMs - toleranceMs);
    const strays = changes.filter(({ fromMs }) => wasSeenAt(fromMs - guessMs) || wasSeenAt(fromMs + guessMs));
    const lastRound = changes.filter(({ fromMs }) => fromMs > nowMs - guessMs + toleranceMs);
    if (repeats.length < Math.max(REPEATS, lastRound.length - 1)) continue;
    if (strays.length > STRAY_SHARE * repeats.length) continue;
    const everyMs = repeats.reduce((sum, gap) => sum + gap) / repeats.length;
    if (disagreementMs(runs, everyMs) > (toleranceMs * repeats.length) / 2) continue;
    // More than one period's worth, to fill in what the robot hid.
    const blocked = runs.filter(({ isBlocked, untilMs }) => isBlocked && untilMs > nowMs - 2 * everyMs);
    const closures = blocked.map(({ fromMs, untilMs }) => ({
      fromMs: Math.round(fromMs),
      untilMs,
      everyMs: Math.round(everyMs),
    }));
    return { closures, toleranceMs };
  }
  return undefined;
}

/** For how long the road was free a period after it was blocked, or the other way round. */
function disagreementMs(runs: readonly StateRun[], periodMs: number): number {
  let total = 0;
  for (const early of runs) {
    for (const late of runs) {
      if (early.isBlocked === late.isBlocked) continue;
      total += Math.max(
        0,
        Math.min(early.untilMs + periodMs, late.untilMs) - Math.max(early.fromMs + periodMs, late.fromMs),
      );
    }
  }
  return total;
}
