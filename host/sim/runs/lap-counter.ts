import { distance, type Point } from "../../geometry/plane.js";
import type { Laps } from "../../world/finish.js";

interface Stretch {
  readonly from: Point;
  readonly to: Point;
  /** Along the course. */
  readonly startMm: number;
  readonly length: number;
}

/**
 * Follows one robot along a closed course. Driving back takes off what driving on has added. The count never jumps, so
 * after a short cut it goes on only from where the robot left the course.
 */
export class LapCounter {
  /** Where the robot was last on the course, while it is off it. */
  leftAt: Point | undefined;
  private readonly stretches: Stretch[] = [];
  private readonly lapMm: number = 0;
  private firstMm: number | undefined;
  /** Along the course, running on from lap to lap. */
  private placeMm: number = 0;
  private lastOn: Point | undefined;

  constructor(private readonly given: Laps) {
    for (const [index, to] of given.course.slice(1).entries()) {
      const from = given.course[index];
      const length = distance(from, to);
      if (length > 0) this.stretches.push({ from, to, startMm: this.lapMm, length });
      this.lapMm += length;
    }
  }

  get hasBegun(): boolean {
    return this.firstMm !== undefined;
  }

  get laps(): number {
    return Math.abs(this.placeMm - (this.firstMm ?? this.placeMm)) / this.lapMm;
  }

  /** It keeps its count once all the laps are done. */
  get isDone(): boolean {
    return this.laps >= this.given.count;
  }

  follow(robot: Point): void {
    if (this.isDone) return;
    const { radius } = this.given;
    // A robot that rounds a square corner on the inside is nearest to a place up to two radii further on.
    const placeMm = this.hasBegun
      ? this.nearest(robot, this.placeMm - 2 * radius, this.placeMm + 2 * radius)
      : this.nearest(robot, 0, this.lapMm);
    this.leftAt = placeMm === undefined ? this.lastOn : undefined;
    if (placeMm === undefined) return;
    this.firstMm ??= placeMm;
    this.placeMm = placeMm;
    this.lastOn = robot;
  }

  /** The place on that part of the course which is nearest to the robot, if it is near enough. */
  private nearest(robot: Point, leastMm: number, mostMm: number): number | undefined {
    let bestMm: number | undefined;
    let bestGap = this.given.radius;
    for (let lap = Math.floor(leastMm / this.lapMm); lap * this.lapMm < mostMm; lap++) {
      for (const { from, to, startMm, length } of this.stretches) {
        const baseMm = lap * this.lapMm + startMm;
        if (baseMm > mostMm) break;
        if (baseMm + length < leastMm) continue;
        const cos = (to.x - from.x) / length;
        const sin = (to.y - from.y) / length;
        const abreast = (robot.x - from.x) * cos + (robot.y - from.y) * sin;
        const along = Math.min(Math.max(abreast, 0, leastMm - baseMm), length, mostMm - baseMm);
        const gap = distance(robot, { x: from.x + along * cos, y: from.y + along * sin });
        if (gap > bestGap) continue;
        bestGap = gap;
        bestMm = baseMm + along;
      }
    }
    return bestMm;
  }
}
