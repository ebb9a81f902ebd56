// Where a lot's tape lies. It is worked out for one area at a time, so a large lot costs little.

import { type Box, boxAt, type Point } from "../../geometry/plane.js";
import { type Crossing, crossingNumber, halfwayAlong } from "../../world/grid.js";
import type { Lot } from "../../world/lot.js";
import { OVERHANG_MM, TAPE_WIDTH_MM } from "../../world/measures.js";

/** The strips between two corners, and perhaps some beyond. */
export type TapeLookup = (southWest: Point, northEast: Point) => Box[];

export function tapeOf({ grid, spacing, walls, roads, layout }: Lot): TapeLookup {
  if (!layout.hasGridTape) return () => [];
  /** The numbers of the columns or the rows between two lengths, and of the next one on each side. */
  const linesOver = (least: number, most: number, count: number): number[] => {
    const first = Math.max(0, Math.floor(least / spacing) - 1);
    const last = Math.min(count - 1, Math.ceil(most / spacing) + 1);
    return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
  };

  /** One strip for each unbroken run of crossings, since the edges of two that overlapped would read too dark. */
  const stripsAlong = (line: readonly Crossing[], heading: 0 | 1): Box[] => {
    const strips: Box[] = [];
    let first = 0;
    for (const [index, to] of line.entries()) {
      const number = crossingNumber(grid, to);
      if (index + 1 < line.length && roads[number] & (1 << heading)) continue;
      const centre = halfwayAlong([line[first], to], spacing);
      const length = (index - first) * spacing + 2 * OVERHANG_MM;
      if (!walls[number]) strips.push(boxAt({ ...centre, angle: (heading * Math.PI) / 2 }, length, TAPE_WIDTH_MM));
      first = index + 1;
    }
    return strips;
  };

  return (southWest, northEast): Box[] => {
    const columns = linesOver(southWest.x, northEast.x, grid.columns);
    const rows = linesOver(southWest.y, northEast.y, grid.rows);
    const across = rows.map((row) => columns.map((column): Crossing => [column, row]));
    const up = columns.map((column) => rows.map((row): Crossing => [column, row]));
    return [...across.flatMap((line) => stripsAlong(line, 0)), ...up.flatMap((line) => stripsAlong(line, 1))];
  };
}
