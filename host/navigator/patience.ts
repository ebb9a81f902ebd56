// When to give up on a goal.
import { UserError } from "../../common/user-error.js";
import type { Crossing } from "../world/grid.js";
import { MAX_SECONDS } from "../world/schema/world.js";

export const PATIENCE_SECONDS = 120;
/** After this share of its patience, the robot may drive into a road that only a camera calls blocked. */
export const DISTRUST_SHARE = 0.5;
/** The limit is this many times as long while ways open, but close again before the robot gets there. */
const NO_PROGRESS_FACTOR = 5;

export function checkPatience(seconds: number): number {
  if (typeof seconds === "number" && seconds >= 0 && seconds <= MAX_SECONDS) return seconds;
  throw new UserError(`The patience cannot be ${seconds}. Use 0 to ${MAX_SECONDS} seconds.`);
}

/** Both time-outs restart at each crossing that is new on the way to this goal. There are only so many, so it ends. */
export class Patience {
  private readonly visited = new Set<string>();
  private progressMs: number;
  private walledOffSinceMs: number | undefined;

  constructor(
    readonly limitMs: number,
    private readonly roadMs: number,
    nowMs: number,
  ) {
    this.progressMs = nowMs;
  }

  reach(crossing: Crossing, nowMs: number): void {
    if (this.visited.has(`${crossing}`)) return;
    this.visited.add(`${crossing}`);
    this.progressMs = nowMs;
  }

  setWalledOff(isWalledOff: boolean, nowMs: number): void {
    this.walledOffSinceMs = isWalledOff ? (this.walledOffSinceMs ?? nowMs) : undefined;
  }

  /** Whether the goal has been walled off for this share of the limit. */
  isSpent(nowMs: number, share: number = 1): boolean {
    const { walledOffSinceMs, progressMs, limitMs } = this;
    return walledOffSinceMs !== undefined && nowMs - Math.max(walledOffSinceMs, progressMs) >= share * limitMs;
  }

  /** For how long the robot has got no further, if that is too long. It may have had to drive all the way back. */
  stalledMs(nowMs: number): number | undefined {
    const spentMs = nowMs - this.progressMs;
    const allowedMs =
      NO_PROGRESS_FACTOR * Math.max(this.limitMs, 1000 * PATIENCE_SECONDS) + 2 * this.visited.size * this.roadMs;
    return spentMs > allowedMs ? spentMs : undefined;
  }
}
