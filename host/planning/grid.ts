// Crossings, headings and roads, and how people write them. 0,0 is in the south-west, and north is the next row.
import { UserError } from "../../compiler/user-error.js";

export const MAX_GRID_SIDE = 200;

export interface Grid {
  readonly columns: number;
  readonly rows: number;
}

export type Crossing = readonly [column: number, row: number];

/** Quarter turns to the left of east. */
export type Heading = 0 | 1 | 2 | 3;
export const HEADINGS: readonly Heading[] = [0, 1, 2, 3];
export const HEADING_NAMES: readonly string[] = ["east", "north", "west", "south"];
const STEPS: readonly Crossing[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

export interface Place {
  readonly crossing: Crossing;
  readonly heading: Heading;
}

export type Road = readonly [Crossing, Crossing];

export function turned(heading: Heading, quartersLeft: number): Heading {
  return HEADINGS[(heading + quartersLeft) & 3];
}

export function neighbour([column, row]: Crossing, heading: Heading): Crossing {
  return [column + STEPS[heading][0], row + STEPS[heading][1]];
}

export function isSameCrossing(a: Crossing, b: Crossing): boolean {
  return a[0] === b[0] && a[1] === b[1];
}

/** Nothing if the two are not neighbours. */
export function headingOf([from, to]: Road): Heading | undefined {
  return HEADINGS.find((heading) => isSameCrossing(neighbour(from, heading), to));
}

export function contains({ columns, rows }: Grid, [column, row]: Crossing): boolean {
  return column >= 0 && column < columns && row >= 0 && row < rows;
}

/** The same text in either direction, such as `1,0:2,0`. */
export function roadName([a, b]: Road): string {
  return a[0] + a[1] < b[0] + b[1] ? `${a}:${b}` : `${b}:${a}`;
}

/** Such as `3,2,N`. */
export function placeName({ crossing, heading }: Place): string {
  return `${crossing},${HEADING_NAMES[heading][0].toUpperCase()}`;
}

export function checkGrid({ columns, rows }: Grid): Grid {
  if ([columns, rows].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_GRID_SIDE))
    return { columns, rows };
  throw new UserError(`A lot cannot be ${columns}x${rows}. Use 1 to ${MAX_GRID_SIDE} crossings each way.`);
}

export function parseGrid(text: string): Grid {
  const match = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text);
  if (!match) throw new UserError(`"${text}" is not a grid. Write columns by rows, such as 4x3.`);
  return checkGrid({ columns: Number(match[1]), rows: Number(match[2]) });
}

export function parseCrossing(text: string, grid: Grid): Crossing {
  const match = /^\s*(-?\d+)\s*,\s*(-?\d+)\s*$/.exec(text);
  if (!match) throw new UserError(`"${text}" is not a crossing. Write column,row, such as 3,2.`);
  const crossing: Crossing = [Number(match[1]), Number(match[2])];
  if (contains(grid, crossing)) return crossing;
  const { columns, rows } = grid;
  throw new UserError(`${crossing} is outside the ${columns}x${rows} lot. Use 0,0 to ${columns - 1},${rows - 1}.`);
}

export function parsePlace(text: string, grid: Grid): Place {
  const [, crossing, word] = /^(.*,.*),\s*([a-z]+)\s*$/i.exec(text) ?? [];
  const heading = HEADINGS.find((it) => [HEADING_NAMES[it], HEADING_NAMES[it][0]].includes(word?.toLowerCase()));
  if (heading === undefined)
    throw new UserError(`"${text}" is not a start. Write column,row and N, E, S or W, such as 0,0,E.`);
  return { crossing: parseCrossing(crossing, grid), heading };
}

export function parseRoad(text: string, grid: Grid): Road {
  const ends = text.split(":");
  const road: Road | undefined =
    ends.length === 2 ? [parseCrossing(ends[0], grid), parseCrossing(ends[1], grid)] : undefined;
  if (road && headingOf(road) !== undefined) return road;
  throw new UserError(`"${text}" is not a road. Write two neighbouring crossings, such as 1,0:2,0.`);
}
