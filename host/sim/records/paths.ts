// Where each robot has been, for a picture of the run.
import type { Point, Pose } from "../../geometry/plane.js";
import type { Recorder, Sample } from "./samples.js";

const MOST_POSES = 200_000;

export interface Path {
  readonly poses: (Pose & { readonly atMs: number })[];
  /** Where the robot stood as each began. */
  readonly collisions: Pose[];
}

export class Paths implements Recorder {
  readonly everyMs: number = 20;
  readonly budget: number;
  readonly robots: readonly Path[];
  last: Sample | undefined;

  constructor(robots: number) {
    this.budget = MOST_POSES / robots;
    this.robots = Array.from({ length: robots }, () => ({ poses: [], collisions: [] }));
  }

  take(atMs: number, sample: Sample): void {
    for (const [index, { pose, collisions }] of sample.robots.entries()) {
      if (!pose) continue;
      this.robots[index].poses.push({ ...pose, atMs });
      if (collisions > (this.last?.robots[index].collisions ?? 0)) this.robots[index].collisions.push(pose);
    }
    this.last = sample;
  }
}

/** Leaves out the points that lie within `tolerance` of the line that remains, by Douglas and Peucker's method. */
export function simplified(points: readonly Point[], tolerance: number): Point[] {
  const kept = new Set([0, points.length - 1]);
  const stretches = [{ first: 0, last: points.length - 1 }];
  for (const { first, last } of stretches) {
    let furthest = first;
    let most = tolerance;
    for (let index = first + 1; index < last; index++) {
      const away = distanceFromSegment(points[index], points[first], points[last]);
      if (away <= most) continue;
      furthest = index;
      most = away;
    }
    if (furthest === first) continue;
    kept.add(furthest);
    stretches.push({ first, last: furthest }, { first: furthest, last });
  }
  return points.filter((_, index) => kept.has(index));
}

function distanceFromSegment({ x, y }: Point, from: Point, to: Point): number {
  const east = to.x - from.x;
  const north = to.y - from.y;
  const along = ((x - from.x) * east + (y - from.y) * north) / (east * east + north * north || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.sqrt((x - from.x - share * east) ** 2 + (y - from.y - share * north) ** 2);
}
