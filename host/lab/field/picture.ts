// Runs on the same seed, drawn over each other.

import type { Colour, ColourPicture } from "../../vision/frame.js";
import { type Crossing, crossingOf } from "../../world/grid.js";
import type { PilotName, Run } from "./run.js";

/** Told apart with any colour vision. Each path is shifted within its cells, so that none hides another. */
export const PENS: Readonly<Record<PilotName, { name: string; colour: Colour; shift: number }>> = {
  field: { name: "blue", colour: [0, 114, 178], shift: -0.08 },
  "field-4": { name: "light blue", colour: [110, 195, 240], shift: -0.24 },
  astar: { name: "orange", colour: [230, 159, 0], shift: 0.24 },
  timed: { name: "green", colour: [0, 158, 115], shift: 0.08 },
};
const WALL: Colour = [55, 60, 68];
const MOVER: Colour = [150, 150, 158];
const TRAIL: Colour = [218, 218, 222];
const FLOOR: Colour = [250, 250, 248];
const COLLISION: Colour = [210, 30, 30];
const WIDEST = 1024;
const TRAIL_STEPS = 6;

/** Takes places and sizes in cells. */
class CellCanvas implements ColourPicture {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
  private readonly scale: number;

  constructor(columns: number, rows: number) {
    this.scale = Math.min(24, Math.ceil(WIDEST / Math.max(columns, rows)));
    this.width = columns * this.scale;
    this.height = rows * this.scale;
    this.data = new Uint8Array(4 * this.width * this.height).fill(255);
  }

  square(cell: Crossing, colour: Colour): void {
    this.paint(cell, 0, colour, (x, y) => Math.max(Math.abs(x), Math.abs(y)) - 0.5);
  }

  disc(cell: Crossing, radius: number, colour: Colour): void {
    this.paint(cell, 0, colour, (x, y) => Math.hypot(x, y) - radius);
  }

  /** Through cells that are neighbours. */
  line(cells: readonly Crossing[], radius: number, colour: Colour, shift: number = 0): void {
    for (const [index, [column, row]] of cells.slice(0, -1).entries()) {
      const east = cells[index + 1][0] - column;
      const north = cells[index + 1][1] - row;
      this.paint([column + shift, row - shift], 1, colour, (x, y) => {
        const along = Math.max(0, Math.min(1, (x * east + y * north) / (east ** 2 + north ** 2 || 1)));
        return Math.hypot(x - along * east, y - along * north) - radius;
      });
    }
  }

  /** `outside` says how far a point, given from the cell's middle, is outside the shape. */
  private paint(cell: Crossing, margin: number, colour: Colour, outside: (x: number, y: number) => number): void {
    const { scale, width, height, data } = this;
    const middleX = (cell[0] + 0.5) * scale;
    const middleY = height - (cell[1] + 0.5) * scale;
    const reach = (margin + 0.5) * scale;
    for (let y = Math.max(0, Math.floor(middleY - reach)); y < Math.min(height, middleY + reach); y++) {
      for (let x = Math.max(0, Math.floor(middleX - reach)); x < Math.min(width, middleX + reach); x++) {
        const cover = Math.min(1, 0.5 - scale * outside((x + 0.5 - middleX) / scale, (middleY - y - 0.5) / scale));
        for (let channel = 0, at = 4 * (y * width + x); cover > 0 && channel < 3; channel++, at++)
          data[at] += Math.round(cover * (colour[channel] - data[at]));
      }
    }
  }
}

/** The movers are shown as they set out. */
export function pictureOf(runs: readonly (readonly [PilotName, Run])[]): ColourPicture {
  const [[, { arena, trails }]] = runs;
  const { grid, walls } = arena.network;
  const canvas = new CellCanvas(grid.columns, grid.rows);
  for (const [number, isWall] of walls.entries()) canvas.square(crossingOf(grid, number), isWall ? WALL : FLOOR);
  for (const trail of trails) canvas.line(trail.slice(0, TRAIL_STEPS + 1), 0.1, TRAIL);
  for (const [first] of trails) canvas.disc(first, 0.3, MOVER);
  for (const [name, { path }] of runs) canvas.line(path, 0.07, PENS[name].colour, PENS[name].shift);
  for (const end of [arena.from, arena.to]) canvas.disc(end, 0.42, WALL);
  canvas.disc(arena.from, 0.3, FLOOR);
  for (const [name, { collisions }] of runs) {
    for (const cell of collisions) {
      canvas.disc(cell, 0.45, COLLISION);
      canvas.disc(cell, 0.25, PENS[name].colour);
    }
  }
  return canvas;
}
