// What the navigator believes of each road, from the cameras and from the bumper.

import type { RoadState } from "../vision/frame-classifier.js";
import type { Closure } from "../world/closures.js";
import { type Grid, type Road, roadNumber } from "../world/grid.js";
import { forecastFor } from "./forecast.js";
import { RoadHistory } from "./road-history.js";

/** After this long, a road where the robot has bumped may be tried again, if there is no other way. */
export const FADE_MS = 20_000;
/** Later tries come up to this much sooner or later, or they could fall in step with a car that comes and goes. */
const FADE_SPREAD_MS = 6000;
/** The fractions of its multiples never repeat and spread evenly, so they give a jitter with no random numbers. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** A bump is forgotten for a goal that is begun this long after it. Each further bump there doubles the time. */
const FORGET_MS = 60_000;
const KEPT_STAYS = 200;

interface Bump {
  readonly atMs: number;
  readonly count: number;
  /** A camera has seen the obstacle too, so it can be trusted to see it go. */
  isSeen: boolean;
}

const fadeMsOf = ({ count }: Bump): number =>
  FADE_MS + FADE_SPREAD_MS * (2 * ((0.5 + (count - 1) * GOLDEN_RATIO) % 1) - 1);

/** A road that is not known to be free. */
export type Obstruction =
  /** The robot has just bumped there, or has and a camera sees why, or a person has said so. */
  | { readonly kind: "confirmed" }
  /** Only a camera says so. */
  | { readonly kind: "seen"; readonly sinceMs: number }
  /** A bump has faded, or the camera that saw a car sees nothing now. */
  | { readonly kind: "stale"; readonly sinceMs: number };

/** Roads are known by their numbers. */
export class LotState {
  /** The roads that have become blocked or free since this was last emptied. */
  readonly changed: Set<number> = new Set();
  private readonly histories = new Map<number, RoadHistory>();
  private readonly everSeenBlocked = new Set<number>();
  private readonly bumps = new Map<number, Bump>();
  private readonly bumpCounts = new Map<number, number>();
  /** The robot has driven through what a camera calls a car there. */
  private readonly falsePositives = new Set<number>();
  /** A car was last seen there, too long ago to count. */
  private readonly outdated = new Set<number>();
  private readonly staysMs: number[] = [];
  /** What a person has said of a road, or the robot's passing has shown. */
  private readonly marks = new Map<number, "blocked" | "free">();
  private isReplanRequested: boolean = false;

  constructor(private readonly grid: Grid) {}

  /** Takes in a camera's verdict, and gives the last one that was not "unknown". */
  see(road: Road, state: RoadState, sinceMs: number): RoadState {
    const number = roadNumber(this.grid, road);
    const history = this.histories.get(number) ?? new RoadHistory();
    this.histories.set(number, history);
    if (state === "blocked") this.everSeenBlocked.add(number);
    if (state !== "unknown") this.outdated.delete(number);
    if (state === "free") this.falsePositives.delete(number);
    const { lastKnown } = history;
    history.record(state, sinceMs);
    if (state === "blocked" || lastKnown === "blocked") this.changed.add(number);
    if (state === "free" && lastKnown === "blocked") this.staysMs.push(...history.staysMs.slice(-1));
    if (this.staysMs.length > KEPT_STAYS) this.staysMs.shift();

    const bump = this.bumps.get(number);
    if (bump && state === "blocked") bump.isSeen = true;
    if (bump?.isSeen && state === "free") this.bumps.delete(number);
    return lastKnown;
  }

  bump(road: Road, atMs: number): void {
    const number = roadNumber(this.grid, road);
    const count = (this.bumpCounts.get(number) ?? 0) + 1;
    this.bumpCounts.set(number, count);
    this.falsePositives.delete(number);
    if (this.marks.get(number) === "free") this.marks.delete(number);
    this.bumps.set(number, { atMs, count, isSeen: false });
    this.changed.add(number);
  }

  /** Records that the robot has driven a road from end to end. */
  pass(road: Road): void {
    const number = roadNumber(this.grid, road);
    if (!this.marks.has(number)) this.marks.set(number, "free");
    this.bumpCounts.delete(number);
    if (this.histories.get(number)?.lastKnown === "blocked") this.falsePositives.add(number);
    if (this.bumps.delete(number)) this.changed.add(number);
  }

  /** Records a person's verdict. Blocked holds until they free the road, and free until a new car is found there. */
  mark(road: Road, state: "blocked" | "free"): void {
    this.marks.set(roadNumber(this.grid, road), state);
    if (state === "free") this.pass(road);
    this.requestReplan();
  }

  requestReplan(): void {
    this.isReplanRequested = true;
  }

  takeReplanRequest(): boolean {
    const isRequested = this.isReplanRequested;
    this.isReplanRequested = false;
    return isRequested;
  }

  /** The roads that are not unknown. */
  verdicts(nowMs: number): Record<"free" | "blocked", number[]> {
    const found: Record<"free" | "blocked", number[]> = { free: [], blocked: [] };
    for (const number of new Set([...this.histories.keys(), ...this.bumps.keys(), ...this.marks.keys()])) {
      const { kind } = this.obstruction(number, nowMs) ?? {};
      if (kind === "confirmed" || kind === "seen") found.blocked.push(number);
      else if (!kind && (this.histories.get(number)?.state === "free" || this.marks.has(number)))
        found.free.push(number);
    }
    return found;
  }

  /** Call it only between goals. On the way to one, the robot could otherwise go round a maze for ever. */
  forgetOldBumps(nowMs: number): void {
    for (const [number, { atMs, count }] of this.bumps)
      if (nowMs - atMs > FORGET_MS * 2 ** (count - 1)) this.bumps.delete(number);
    for (const [number, { state, lastSeenMs }] of this.histories)
      if (state === "unknown" && nowMs - lastSeenMs > FORGET_MS) this.outdated.add(number);
  }

  /** Every road that is, or has been, blocked. */
  everObstructed(): Set<number> {
    const marked = [...this.marks].filter(([, state]) => state === "blocked").map(([number]) => number);
    return new Set([...this.bumps.keys(), ...this.everSeenBlocked, ...marked]);
  }

  obstructed(nowMs: number): number[] {
    return [...this.everObstructed()].filter((road) => this.obstruction(road, nowMs));
  }

  obstruction(number: number, nowMs: number): Obstruction | undefined {
    if (this.marks.get(number) === "blocked") return { kind: "confirmed" };
    const bump = this.bumps.get(number);
    const history = this.believedHistory(number);
    if (history?.state === "blocked")
      return bump ? { kind: "confirmed" } : { kind: "seen", sinceMs: history.blockedSinceMs ?? nowMs };
    if (bump) return nowMs - bump.atMs < fadeMsOf(bump) ? { kind: "confirmed" } : { kind: "stale", sinceMs: bump.atMs };
    return history?.lastKnown === "blocked" ? { kind: "stale", sinceMs: history.lastSeenMs } : undefined;
  }

  /** Gives nothing if the cameras add nothing to what `obstruction` says. */
  forecast(number: number, nowMs: number): readonly Closure[] | undefined {
    const history = this.believedHistory(number);
    if (!history || (history.state !== "blocked" && this.obstruction(number, nowMs))) return undefined;
    return forecastFor(history, this.staysMs, nowMs);
  }

  private believedHistory(number: number): RoadHistory | undefined {
    const isOverruled =
      this.marks.get(number) === "blocked" || this.falsePositives.has(number) || this.outdated.has(number);
    return isOverruled ? undefined : this.histories.get(number);
  }
}
