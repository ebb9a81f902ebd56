// All that takes up room in a world, for collisions and for ranging.
import type { Box } from "./plane.js";
import { distanceAlong, type Ray, type Shape, touches } from "./shapes.js";
import { type CellRange, isSameRange, SpatialIndex } from "./spatial-index.js";

export class Solid {
  /** The cells that it was last put in. */
  cells: CellRange | undefined;
  /** It is called when something runs into the solid. */
  onHit: ((by: Solid) => void) | undefined;

  constructor(
    readonly kind: "wall" | "obstacle" | "moving obstacle" | "robot" | "can",
    public shape: Shape,
    /** A car's solid stays in the index, and counts only while the car is present. */
    readonly presence: { readonly isPresent: boolean } = ALWAYS,
  ) {}
}

const ALWAYS = { isPresent: true } as const;

export class Solids {
  private readonly index = new SpatialIndex<Solid>();

  constructor(walls: readonly Box[], obstacles: readonly Shape[]) {
    for (const wall of walls) this.index.addAlong(new Solid("wall", wall), wall);
    for (const obstacle of obstacles) this.put(new Solid("obstacle", obstacle), obstacle);
  }

  /** Adds a solid or moves it, whatever is there. */
  put(solid: Solid, shape: Shape, cells: CellRange = this.index.cellRangeOf(shape)): void {
    solid.shape = shape;
    if (solid.cells && isSameRange(solid.cells, cells)) return;
    this.lift(solid);
    this.index.add(solid, cells);
    solid.cells = cells;
  }

  lift(solid: Solid): void {
    if (solid.cells) this.index.remove(solid, solid.cells);
    solid.cells = undefined;
  }

  /** Moves a solid, or else gives what is in its way. Only a robot stops a moving obstacle. */
  tryMove(solid: Solid, shape: Shape): Solid | undefined {
    const cells = this.index.cellRangeOf(shape);
    const inTheWay = this.index.find(cells, (other) => {
      if (other === solid || !other.presence.isPresent || (solid.kind !== "robot" && other.kind !== "robot"))
        return false;
      if (!touches(shape, other.shape)) return false;
      // Two moving solids that overlap already are allowed to move apart.
      return other.kind === "wall" || other.kind === "obstacle" || !touches(solid.shape, other.shape);
    });
    if (!inTheWay) this.put(solid, shape, cells);
    return inTheWay;
  }

  touching(shape: Shape, except?: Solid): Solid | undefined {
    return this.index.find(
      this.index.cellRangeOf(shape),
      (solid) => solid !== except && solid.presence.isPresent && touches(shape, solid.shape),
    );
  }

  allTouching(solid: Solid): Set<Solid> {
    const near = this.index.all(this.index.cellRangeOf(solid.shape));
    return new Set(near.filter((it) => it !== solid && it.presence.isPresent && touches(solid.shape, it.shape)));
  }

  /** The distance to the first solid on a ray, or else `reach`. */
  range(ray: Ray, reach: number, except?: Solid): number {
    return this.index.nearestAlong(ray, reach, (solid) =>
      solid !== except && solid.presence.isPresent ? distanceAlong(ray, solid.shape) : reach,
    );
  }

  hasWallWithin(ray: Ray, reach: number): boolean {
    const distanceTo = ({ kind, shape }: Solid): number => (kind === "wall" ? distanceAlong(ray, shape) : reach);
    return this.index.nearestAlong(ray, reach, distanceTo) < reach;
  }
}
