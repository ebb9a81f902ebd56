// When a run has finished.

import { distance, type Point } from "../../geometry/plane.js";
import type { Finish } from "../../world/layout.js";

/** A robot that runs something. */
export interface Participant {
  readonly robot: { readonly pose: Point };
  readonly runner: { readonly hasEnded: boolean; readonly shared: Readonly<Record<string, number | undefined>> };
}

export class FinishCondition {
  /** When the condition began to hold. It is set once the condition has held for long enough. */
  metAtMs: number | undefined;
  private sinceMs: number | undefined;
  private awaited: readonly Participant[];

  /** With no finish, a run has finished when all its programs and controllers have ended. */
  constructor(
    private readonly finish: Finish | undefined,
    private readonly participants: readonly Participant[],
  ) {
    this.awaited = participants;
  }

  check(nowMs: number): void {
    if (this.metAtMs !== undefined || this.participants.length === 0) return;
    this.sinceMs = this.holds() ? (this.sinceMs ?? nowMs) : undefined;
    if (this.sinceMs !== undefined && nowMs - this.sinceMs >= (this.finish?.holdMs ?? 0)) this.metAtMs = this.sinceMs;
  }

  private holds(): boolean {
    const { finish, participants } = this;
    if (!finish) return participants.every(({ runner }) => runner.hasEnded);
    const { circle, together, agree, within, holdMs } = finish;
    if (circle) {
      // With no time to hold it for, a robot may drive on once it has been there.
      const judged = holdMs > 0 ? participants : this.awaited;
      this.awaited = judged.filter(({ robot }) => distance(robot.pose, circle) > circle.radius);
      if (this.awaited.length > 0) return false;
    }
    if (together !== undefined && radiusOf(participants.map(({ robot }) => robot.pose)) > together) return false;
    if (agree === undefined) return true;
    const values = participants.map(({ runner }) => runner.shared[agree] ?? Number.NaN);
    return Math.max(...values) - Math.min(...values) <= within;
  }
}

/** From the points' mean to the furthest of them. */
function radiusOf(points: readonly Point[]): number {
  const meanOf = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const middle = { x: meanOf("x"), y: meanOf("y") };
  return Math.max(...points.map((point) => distance(point, middle)));
}
