import type { Point } from "../../geometry/plane.js";
import { contains, type Shape } from "../../geometry/shapes.js";

export interface Wrestler {
  readonly pose: Point;
  /** Since it last touched another robot. */
  readonly untouchedMs: number;
}

/** A robot that leaves the ring this soon after a touch has been pushed out. */
const PUSHED_MS = 2000;

/** Robots in a ring. One that has been out is out for good, and the last one in wins. */
export class Bout {
  /** Counted from 1. */
  winner: number | undefined;
  /** Why the first robot can no longer push all the others out. */
  loss: string | undefined;
  private readonly standing: Set<number>;
  private walkover: string | undefined;

  constructor(
    private readonly ring: Shape,
    private readonly robots: readonly Wrestler[],
  ) {
    this.standing = new Set(robots.keys());
  }

  get isDecided(): boolean {
    return this.standing.size <= 1;
  }

  get shortfall(): string {
    return `Nobody won: ${this.standing.size === 2 ? "two" : this.standing.size} robots were still in the ring.`;
  }

  follow(nowMs: number): void {
    if (this.isDecided) return;
    let exit = "";
    for (const index of this.standing) {
      const { pose, untouchedMs } = this.robots[index];
      if (contains(this.ring, pose)) continue;
      this.standing.delete(index);
      const wasPushed = untouchedMs <= PUSHED_MS;
      exit = `robot ${index + 1} ${wasPushed ? "was pushed out" : "left the ring by itself"} at ${nowMs / 1000} s`;
      if (!wasPushed) this.walkover ??= exit;
    }
    if (!this.isDecided) return;
    const [last] = this.standing;
    this.winner = last === undefined ? undefined : last + 1;
    if (last === undefined) this.loss = `Nobody won: the last robots left the ring together, at ${nowMs / 1000} s.`;
    else if (last > 0) this.loss = `Robot ${last + 1} won: ${exit}.`;
    else if (this.walkover) this.loss = `Robot 1 won, but not by pushing: ${this.walkover}.`;
  }
}
