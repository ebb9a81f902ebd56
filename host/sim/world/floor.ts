import { type Box, boxAt, coverage, overlap, type Point } from "./geometry.js";

const CELL_MM = 250;
/** Nothing asked about reaches further than this from the point that it is looked up by. */
const REACH_MM = 200;

/** Finds the boxes near a point. A cell's list is made when it is first needed, so a large lot costs little. */
class BoxIndex {
  private readonly cells = new Map<number, readonly Box[]>();

  constructor(private readonly boxes: readonly Box[]) {}

  near({ x, y }: Point): readonly Box[] {
    const [column, row] = [Math.round(x / CELL_MM), Math.round(y / CELL_MM)];
    const key = column * 2 ** 15 + row;
    let found = this.cells.get(key);
    if (!found) {
      const side = CELL_MM + 2 * REACH_MM;
      const area = boxAt({ x: column * CELL_MM, y: row * CELL_MM, angle: 0 }, side, side);
      found = this.boxes.filter((box) => overlap(area, box));
      this.cells.set(key, found);
    }
    return found;
  }
}

/** What lies on the ground: strips of tape and obstacles. */
export class Floor {
  private readonly tape: BoxIndex;
  private readonly obstacles: BoxIndex;

  constructor(tape: readonly Box[], obstacles: readonly Box[]) {
    this.tape = new BoxIndex(tape);
    this.obstacles = new BoxIndex(obstacles);
  }

  /** From 0 to 1. */
  tapeUnder(spot: Point, radius: number): number {
    let bare = 1;
    for (const strip of this.tape.near(spot)) bare *= 1 - coverage(strip, spot, radius);
    return 1 - bare;
  }

  obstructs(box: Box): boolean {
    return this.obstacles.near(box).some((obstacle) => overlap(box, obstacle));
  }
}
