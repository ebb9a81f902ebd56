// A uniform grid over the floor, so that what is near a place is found without looking at the rest.
import type { Box, Point } from "./plane.js";
import { type Bounds, extentOf, type Ray, type Shape } from "./shapes.js";

/** The columns and rows of a block of cells. */
export type CellRange = Bounds;

/** About the size of a robot and of a sensor's reach. */
const CELL_MM = 250;
const NOTHING: readonly never[] = [];

/** A small integer, which is the fastest key. Cells that are kilometres apart may share one, and that only costs time. */
const keyOf = (column: number, row: number): number => ((column & 0x7fff) << 15) | (row & 0x7fff);

export function isSameRange(a: CellRange, b: CellRange): boolean {
  return a.west === b.west && a.south === b.south && a.east === b.east && a.north === b.north;
}

export class SpatialIndex<Item> {
  private readonly cells = new Map<number, Item[]>();

  constructor(private readonly cellMm: number = CELL_MM) {}

  cellRangeOf(shape: Shape, margin: number = 0): CellRange {
    const halfAcross = margin + extentOf(shape, 1, 0);
    const halfUp = margin + extentOf(shape, 0, 1);
    return {
      west: this.lineAt(shape.x - halfAcross),
      south: this.lineAt(shape.y - halfUp),
      east: this.lineAt(shape.x + halfAcross),
      north: this.lineAt(shape.y + halfUp),
    };
  }

  add(item: Item, { west, south, east, north }: CellRange): void {
    for (let column = west; column <= east; column++) {
      for (let row = south; row <= north; row++) {
        const cell = this.cells.get(keyOf(column, row));
        if (!cell) this.cells.set(keyOf(column, row), [item]);
        else if (cell.at(-1) !== item) cell.push(item);
      }
    }
  }

  /** It adds the box piece by piece, since a long box that lies aslant spans far more cells than it touches. */
  addAlong(item: Item, box: Box, margin: number = 0): void {
    const pieces = Math.ceil((2 * box.halfLength) / this.cellMm);
    const halfLength = box.halfLength / pieces;
    for (let piece = 0; piece < pieces; piece++) {
      const along = (2 * piece + 1) * halfLength - box.halfLength;
      this.add(
        item,
        this.cellRangeOf({ ...box, x: box.x + along * box.cos, y: box.y + along * box.sin, halfLength }, margin),
      );
    }
  }

  /** The cells must be those that it was added with. */
  remove(item: Item, { west, south, east, north }: CellRange): void {
    for (let column = west; column <= east; column++) {
      for (let row = south; row <= north; row++) {
        const rest = this.in(column, row).filter((other) => other !== item);
        if (rest.length > 0) this.cells.set(keyOf(column, row), rest);
        else this.cells.delete(keyOf(column, row));
      }
    }
  }

  at({ x, y }: Point): readonly Item[] {
    return this.in(this.lineAt(x), this.lineAt(y));
  }

  /** An item is listed once for each of its cells in the range. */
  all({ west, south, east, north }: CellRange): Item[] {
    const found: Item[] = [];
    for (let column = west; column <= east; column++) {
      for (let row = south; row <= north; row++) for (const item of this.in(column, row)) found.push(item);
    }
    return found;
  }

  /** An item is tried once for each of its cells in the range. */
  find({ west, south, east, north }: CellRange, isWanted: (item: Item) => boolean): Item | undefined {
    for (let column = west; column <= east; column++) {
      for (let row = south; row <= north; row++) {
        for (const item of this.in(column, row)) if (isWanted(item)) return item;
      }
    }
    return undefined;
  }

  /** The least of the items' distances, up to `reach`. It follows the ray from cell to cell, and stops at a hit. */
  nearestAlong(ray: Ray, reach: number, distanceTo: (item: Item) => number): number {
    let column = this.lineAt(ray.x);
    let row = this.lineAt(ray.y);
    let nearest = reach;
    while (true) {
      for (const item of this.in(column, row)) nearest = Math.min(nearest, distanceTo(item));
      const toNextColumn = this.distanceOutOf(column, ray.x, ray.cos);
      const toNextRow = this.distanceOutOf(row, ray.y, ray.sin);
      if (!(Math.min(toNextColumn, toNextRow) < nearest)) return nearest;
      if (toNextColumn < toNextRow) column += Math.sign(ray.cos);
      else row += Math.sign(ray.sin);
    }
  }

  private distanceOutOf(line: number, from: number, rate: number): number {
    return rate === 0 ? Number.POSITIVE_INFINITY : ((rate > 0 ? line + 1 : line) * this.cellMm - from) / rate;
  }

  private lineAt(mm: number): number {
    return Math.floor(mm / this.cellMm) | 0;
  }

  private in(column: number, row: number): readonly Item[] {
    return this.cells.get(keyOf(column, row)) ?? NOTHING;
  }
}
