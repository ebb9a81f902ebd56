// When a run has finished.

import { distance, type Point } from "../../geometry/plane.js";
import type { Finish } from "../../world/layout.js";

/** A robot that runs something. */
export interface Contestant {
  readonly robot: { readonly pose: Point };
  readonly player: { readonly hasEnded: boolean; readonly shared: Readonly<Record<string, number | undefined>> };
}

export class FinishLine {
  /** When what the finish asks for began to hold, once it has held for long enough. */
  finishedAtMs: number | undefined;
  private sinceMs: number | undefined;
  private awaited: readonly Contestant[];

  /** With no finish, a run has finished when all its programs and controllers have ended. */
  constructor(
    private readonly finish: Finish | undefined,
    private readonly contestants: readonly Contestant[],
  ) {
    this.awaited = contestants;
  }

  look(nowMs: number): void {
    if (this.finishedAtMs !== undefined) return;
    this.sinceMs = this.holds() ? (this.sinceMs ?? nowMs) : undefined;
    if (this.sinceMs !== undefined && nowMs - this.sinceMs >= (this.finish?.holdMs ?? 0))
      this.finishedAtMs = this.sinceMs;
  }

  private holds(): boolean {
    const { finish, contestants } = this;
    if (!finish) return contestants.every(({ player }) => player.hasEnded);
    const { circle, together, agree, within, holdMs } = finish;
    if (circle) {
      // With no time to hold it for, a robot may drive on once it has been there.
      const judged = holdMs > 0 ? contestants : this.awaited;
      this.awaited = judged.filter(({ robot }) => distance(robot.pose, circle) > circle.radius);
      if (this.awaited.length > 0) return false;
    }
    if (together !== undefined && radiusOf(contestants.map(({ robot }) => robot.pose)) > together) return false;
    if (agree === undefined) return true;
    const values = contestants.map(({ player }) => player.shared[agree] ?? Number.NaN);
    return Math.max(...values) - Math.min(...values) <= within;
  }
}

/** From the points' mean to the furthest of them. */
function radiusOf(points: readonly Point[]): number {
  const meanOf = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const middle = { x: meanOf("x"), y: meanOf("y") };
  return Math.max(...points.map((point) => distance(point, middle)));
}
