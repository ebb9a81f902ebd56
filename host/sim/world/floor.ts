import { type Box, boxAt, coverage, overlap, type Point } from "./geometry.js";
import { SpatialIndex } from "./spatial-index.js";
import type { Tape } from "./tape.js";

const SPOT_RADIUS_MM = 5;
const CELL_MM = 250;
/** Nothing asked about reaches further than this from the point that it is looked up by. */
const REACH_MM = 2 * SPOT_RADIUS_MM;

/** Finds the grid's strips near a point. A cell's list is made when it is first needed, so a large lot costs little. */
class GridTape {
  private readonly cells = new Map<number, readonly Box[]>();

  constructor(private readonly candidates: Tape) {}

  near(point: Point): readonly Box[] {
    const [column, row] = [Math.round(point.x / CELL_MM), Math.round(point.y / CELL_MM)];
    const key = column * 2 ** 16 + row;
    let found = this.cells.get(key);
    if (!found) {
      const [x, y, half] = [column * CELL_MM, row * CELL_MM, CELL_MM / 2 + REACH_MM];
      const area = boxAt({ x, y, angle: 0 }, 2 * half, 2 * half);
      found = this.candidates({ x: x - half, y: y - half }, { x: x + half, y: y + half }).filter((box) =>
        overlap(area, box),
      );
      this.cells.set(key, found);
    }
    return found;
  }
}

/** The tape on the ground: the grid's, and strips that lie anyhow. */
export class Floor {
  private readonly grid: GridTape;
  private readonly strips: SpatialIndex<Box> | undefined;

  constructor(grid: Tape, strips: readonly Box[]) {
    this.grid = new GridTape(grid);
    this.strips = strips.length > 0 ? new SpatialIndex() : undefined;
    for (const strip of strips) this.strips?.addAlong(strip, strip, SPOT_RADIUS_MM);
  }

  /** The share of a light sensor's spot that is on tape, from 0 to 1. */
  tapeUnder(spot: Point): number {
    let bare = 1;
    for (const strip of this.grid.near(spot)) bare *= 1 - coverage(strip, spot, SPOT_RADIUS_MM);
    if (!this.strips) return 1 - bare;
    // The stretches of a line overlap at their ends, where their edges would add up and read too dark.
    for (const strip of this.strips.at(spot)) bare = Math.min(bare, 1 - coverage(strip, spot, SPOT_RADIUS_MM));
    return 1 - bare;
  }
}
