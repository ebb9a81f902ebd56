// How robots and cans give way to each other. At these speeds nothing coasts on, so there are only moves, and no momentum.
import { type Contact, contactOf } from "../../geometry/contact.js";
import { distance, type Point, type Pose } from "../../geometry/plane.js";
import { type Shape, touches } from "../../geometry/shapes.js";
import type { Solid, Solids } from "../../geometry/solids.js";

/** How hard a thing is to move along its heading and across it, in grams, and to turn, in grams times mm squared. */
export type Grip = Readonly<Record<"along" | "across" | "turning", number>>;

export interface Movable {
  /** Setting it moves the solid too. */
  pose: Pose;
  readonly solid: Solid;
  readonly grip: Grip;
  /** Whether others can move it now. */
  readonly isPushable: boolean;
}

/** Of plastic on plastic. */
const FRICTION = 0.4;
/** Things are parted by this much more than they overlap, so that rounding leaves them apart. */
const GAP_MM = 0.01;
/** What is not settled after this many rounds is jammed. */
const ROUNDS = 24;

export class Pushing {
  private readonly movables = new Map<Solid, Movable>();

  constructor(private readonly solids: Solids) {}

  add(movable: Movable): void {
    this.movables.set(movable.solid, movable);
  }

  /** Moves `mover` toward a pose at which it would be in `met`. If that cannot give way, nothing moves, and it says so. */
  shove(mover: Movable, to: Pose, met: Solid): boolean {
    const pushed = this.movables.get(met);
    if (!pushed?.isPushable) return false;
    const starts = new Map<Movable, Start>([mover, pushed].map((it) => [it, startOf(it)]));
    const from = mover.pose;
    mover.pose = to;
    const contact = contactOf(mover.solid.shape, met.shape);
    rub(mover, pushed, contact, travelOf(contact.point, from, to));
    if (this.settle(starts) && ![...starts].some(([it, start]) => this.hasCrossedWall(start.shape, it.solid.shape)))
      return true;
    for (const [it, { pose }] of starts) it.pose = pose;
    return false;
  }

  /** Parts all that overlaps, and adds to `starts` whatever that moves. */
  private settle(starts: Map<Movable, Start>): boolean {
    const shapeBefore = (solid: Solid): Shape => {
      const movable = this.movables.get(solid);
      return (movable && starts.get(movable)?.shape) ?? solid.shape;
    };
    for (let round = 0; round < ROUNDS; round++) {
      let isSettled = true;
      for (const [it, start] of starts) {
        for (const solid of this.solids.allTouching(it.solid)) {
          // What overlapped already passes through, as it does when nothing is pushed.
          if (touches(start.shape, shapeBefore(solid)) || !touches(it.solid.shape, solid.shape)) continue;
          const movable = this.movables.get(solid);
          const other = movable && (movable.isPushable || starts.has(movable)) ? movable : undefined;
          if (other && !starts.has(other)) starts.set(other, startOf(other));
          const { point, normal, depth } = contactOf(it.solid.shape, solid.shape);
          press(it, other, point, normal, (depth + GAP_MM) / easeOf([it, other], point, normal));
          isSettled = false;
        }
      }
      if (isSettled) return true;
    }
    return false;
  }

  private hasCrossedWall(from: Point, to: Point): boolean {
    const away = distance(from, to);
    const ray = { x: from.x, y: from.y, cos: (to.x - from.x) / away, sin: (to.y - from.y) / away };
    return away > 0 && this.solids.hasWallWithin(ray, away);
  }
}

type Start = { readonly pose: Pose; readonly shape: Shape };

const startOf = ({ pose, solid }: Movable): Start => ({ pose, shape: solid.shape });

/** How far a point of a body goes in a small move of that body. */
function travelOf(point: Point, from: Pose, to: Pose): Point {
  const turn = to.angle - from.angle;
  return { x: to.x - from.x - turn * (point.y - from.y), y: to.y - from.y + turn * (point.x - from.x) };
}

/** Drags the pushed thing along the mover's face, as far as friction lets it. */
function rub(mover: Movable, pushed: Movable, { point, normal, depth }: Contact, travel: Point): void {
  const tangent = { x: -normal.y, y: normal.x };
  const most = (FRICTION * depth) / easeOf([mover, pushed], point, normal);
  const sticking = (travel.x * tangent.x + travel.y * tangent.y) / easeOf([mover, pushed], point, tangent);
  press(mover, pushed, point, tangent, Math.min(Math.max(sticking, -most), most));
}

/** Pushes the second along `direction`, and the first back. */
function press(first: Movable, second: Movable | undefined, point: Point, direction: Point, force: number): void {
  first.pose = yielded(first, point, direction, -force);
  if (second) second.pose = yielded(second, point, direction, force);
}

function yielded({ pose, grip }: Movable, point: Point, direction: Point, force: number): Pose {
  const cos = Math.cos(pose.angle);
  const sin = Math.sin(pose.angle);
  const along = (force * (direction.x * cos + direction.y * sin)) / grip.along;
  const across = (force * (direction.y * cos - direction.x * sin)) / grip.across;
  const lever = (point.x - pose.x) * direction.y - (point.y - pose.y) * direction.x;
  return {
    x: pose.x + along * cos - across * sin,
    y: pose.y + along * sin + across * cos,
    angle: pose.angle + (force * lever) / grip.turning,
  };
}

/** How far a force of 1 parts the things at a point. */
function easeOf(things: readonly (Movable | undefined)[], point: Point, direction: Point): number {
  let ease = 0;
  for (const thing of things) {
    if (!thing) continue;
    const travel = travelOf(point, thing.pose, yielded(thing, point, direction, 1));
    ease += travel.x * direction.x + travel.y * direction.y;
  }
  return ease;
}
