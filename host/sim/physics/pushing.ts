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
const ROUNDS = 40;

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
    const first = pieceOf(mover);
    const second = pieceOf(pushed);
    const pieces = new Map([first, second].map((piece) => [piece.thing.solid, piece]));
    mover.pose = to;
    const contact = contactOf(mover.solid.shape, met.shape);
    rub(first, second, contact, travelOf(contact.point, first.startPose, to));
    const hasMoved =
      this.settle(pieces, first.grip.across) &&
      ![...pieces].some(([{ shape }, { startShape }]) => this.hasCrossedWall(startShape, shape));
    for (const { thing, startPose } of pieces.values()) {
      if (!hasMoved) thing.pose = startPose;
      else if (thing !== mover) thing.solid.onHit?.(mover.solid);
    }
    return hasMoved;
  }

  /** Parts all that overlaps, and adds to `pieces` whatever that moves. */
  private settle(pieces: Map<Solid, Piece>, moverGrams: number): boolean {
    for (let round = 0; round < ROUNDS; round++) {
      let isSettled = true;
      for (const [own, piece] of pieces) {
        for (const solid of this.solids.allTouching(own)) {
          // What overlapped already passes through, as it does when nothing is pushed.
          if (touches(piece.startShape, pieces.get(solid)?.startShape ?? solid.shape)) continue;
          if (!touches(own.shape, solid.shape)) continue;
          const movable = this.movables.get(solid);
          if (movable?.isPushable && !pieces.has(solid)) pieces.set(solid, pieceOf(movable));
          const other = pieces.get(solid);
          const { point, normal, depth } = contactOf(own.shape, solid.shape);
          press(piece, other, point, normal, (depth + GAP_MM) / easeOf([piece, other], point, normal));
          isSettled = false;
        }
      }
      if (isSettled) return true;
      // A light thing between two heavy ones would only be passed to and fro, so it is made to carry more each time.
      for (const piece of pieces.values()) if (2 * piece.grip.across <= moverGrams) piece.grip = doubled(piece.grip);
    }
    return false;
  }

  private hasCrossedWall(from: Point, to: Point): boolean {
    const away = distance(from, to);
    const ray = { x: from.x, y: from.y, cos: (to.x - from.x) / away, sin: (to.y - from.y) / away };
    return away > 0 && this.solids.hasWallWithin(ray, away);
  }
}

/** A thing that takes part in one shove. */
interface Piece {
  readonly thing: Movable;
  readonly startPose: Pose;
  readonly startShape: Shape;
  grip: Grip;
}

const pieceOf = (thing: Movable): Piece => ({
  thing,
  startPose: thing.pose,
  startShape: thing.solid.shape,
  grip: thing.grip,
});
const doubled = ({ along, across, turning }: Grip): Grip => ({
  along: 2 * along,
  across: 2 * across,
  turning: 2 * turning,
});

/** How far a point of a body goes in a small move of that body. */
function travelOf(point: Point, from: Pose, to: Pose): Point {
  const turn = to.angle - from.angle;
  return { x: to.x - from.x - turn * (point.y - from.y), y: to.y - from.y + turn * (point.x - from.x) };
}

/** Drags the pushed thing along the mover's face, as far as friction lets it. */
function rub(mover: Piece, pushed: Piece, { point, normal, depth }: Contact, travel: Point): void {
  const tangent = { x: -normal.y, y: normal.x };
  const most = (FRICTION * depth) / easeOf([mover, pushed], point, normal);
  const sticking = (travel.x * tangent.x + travel.y * tangent.y) / easeOf([mover, pushed], point, tangent);
  press(mover, pushed, point, tangent, Math.min(Math.max(sticking, -most), most));
}

/** Pushes the second along `direction`, and the first back. */
function press(first: Piece, second: Piece | undefined, point: Point, direction: Point, force: number): void {
  first.thing.pose = yielded(first, point, direction, -force);
  if (second) second.thing.pose = yielded(second, point, direction, force);
}

function yielded({ thing: { pose }, grip }: Piece, point: Point, direction: Point, force: number): Pose {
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
function easeOf(pieces: readonly (Piece | undefined)[], point: Point, direction: Point): number {
  let ease = 0;
  for (const piece of pieces) {
    if (!piece) continue;
    const travel = travelOf(point, piece.thing.pose, yielded(piece, point, direction, 1));
    ease += travel.x * direction.x + travel.y * direction.y;
  }
  return ease;
}
