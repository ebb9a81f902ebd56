import { type Box, boxAt, coverage, overlap, type Point } from "./geometry.js";
import type { Tape } from "./tape.js";
import type { Car } from "./traffic.js";

const CELL_MM = 250;
/** Nothing asked about reaches further than this from the point that it is looked up by. */
const REACH_MM = 200;

/** Finds the boxes near a point. A cell's list is made when it is first needed, so a large lot costs little. */
class BoxIndex<Item extends Box> {
  private readonly cells = new Map<number, readonly Item[]>();

  constructor(private readonly candidates: (southWest: Point, northEast: Point) => readonly Item[]) {}

  near(point: Point): readonly Item[] {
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

/** What lies on the ground: strips of tape and cars. */
export class Floor {
  private readonly tape: BoxIndex<Box>;
  private readonly cars: BoxIndex<Car>;

  constructor(tape: Tape, cars: readonly Car[]) {
    this.tape = new BoxIndex(tape);
    this.cars = new BoxIndex(() => cars);
  }

  /** From 0 to 1. */
  tapeUnder(spot: Point, radius: number): number {
    let bare = 1;
    for (const strip of this.tape.near(spot)) bare *= 1 - coverage(strip, spot, radius);
    return 1 - bare;
  }

  obstructs(box: Box): boolean {
    return this.cars.near(box).some((car) => car.isPresent && overlap(box, car));
  }
}
