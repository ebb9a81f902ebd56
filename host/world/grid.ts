// Crossings, headings and roads, and how people write them. 0,0 is in the south-west, and north is the next row.
import { UserError } from "../../common/user-error.js";

/** Time and memory go by the crossings, whatever the lot's shape. */
export const MAX_CROSSINGS = 2_000_000;
export const GRID_LIMIT: string = `at most ${MAX_CROSSINGS / 1_000_000} million crossings`;

export interface Grid {
  readonly columns: number;
  readonly rows: number;
}

export type Crossing = readonly [column: number, row: number];

/** Quarter turns to the left of east. */
export type Heading = 0 | 1 | 2 | 3;
export const HEADINGS: readonly Heading[] = [0, 1, 2, 3];
export const HEADING_NAMES: readonly string[] = ["east", "north", "west", "south"];
/** By heading. */
export const COLUMN_STEPS: readonly number[] = [1, 0, -1, 0];
export const ROW_STEPS: readonly number[] = [0, 1, 0, -1];

export interface Place {
  readonly crossing: Crossing;
  readonly heading: Heading;
}

/** Where a route begins. With no heading, its first turn is free. */
export interface Origin {
  readonly crossing: Crossing;
  readonly heading?: Heading;
}

/** By `placeKey`. */
export type Places = ReadonlyMap<string, { readonly name: string; readonly crossing: Crossing }>;
const NO_PLACES: Places = new Map();
const LISTED = 12;

export type Road = readonly [Crossing, Crossing];

export function turned(heading: Heading, quartersLeft: number): Heading {
  return HEADINGS[(heading + quartersLeft) & 3];
}

export function neighbour([column, row]: Crossing, heading: Heading): Crossing {
  return [column + COLUMN_STEPS[heading], row + ROW_STEPS[heading]];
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

/** Crossings are numbered row by row, from the south-west. */
export function crossingNumber({ columns }: Grid, [column, row]: Crossing): number {
  return row * columns + column;
}

export function crossingOf({ columns }: Grid, number: number): Crossing {
  return [number % columns, Math.floor(number / columns)];
}

/** The same in either direction: twice the number of its west or south end, and 1 more if it runs north. */
export function roadNumber(grid: Grid, [a, b]: Road): number {
  return 2 * Math.min(crossingNumber(grid, a), crossingNumber(grid, b)) + Number(a[0] === b[0]);
}

/** From its west or south end. */
export function roadOf(grid: Grid, number: number): Road {
  const from = crossingOf(grid, number >> 1);
  return [from, neighbour(from, HEADINGS[number & 1])];
}

/** In millimetres from crossing 0,0. */
export function halfwayAlong([a, b]: Road, spacing: number): { readonly x: number; readonly y: number } {
  return { x: ((a[0] + b[0]) * spacing) / 2, y: ((a[1] + b[1]) * spacing) / 2 };
}

/** The roads from each crossing to the next. */
export function roadsAlong(crossings: readonly Crossing[]): Road[] {
  return crossings.slice(1).map((crossing, index) => [crossings[index], crossing]);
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
  const refuse = (nextStep: string): UserError => new UserError(`A lot cannot be ${columns}x${rows}. ${nextStep}`);
  if (columns * rows > MAX_CROSSINGS) throw refuse(`Use ${GRID_LIMIT} in all.`);
  if (![columns, rows].every((side) => Number.isInteger(side) && side >= 1))
    throw refuse("Use a whole number of crossings each way, 1 or more.");
  return { columns, rows };
}

export function parseGrid(text: string): Grid {
  const match = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text);
  if (!match) throw new UserError(`"${text}" is not a grid. Write columns by rows, such as 4x3.`);
  return checkGrid({ columns: Number(match[1]), rows: Number(match[2]) });
}

/** Names of places are the same whatever their letter case and spaces. */
export function placeKey(name: string): string {
  return name.normalize().trim().replace(/\s+/g, " ").toLowerCase();
}

/** `column,row`, or the name of one of the places. */
export function parseCrossing(text: string, grid: Grid, places: Places = NO_PLACES): Crossing {
  const named = places.get(placeKey(text));
  if (named) return named.crossing;
  const match = /^\s*(-?\d+)\s*,\s*(-?\d+)\s*$/.exec(text);
  if (!match) {
    const names = [...places.values()].map(({ name }) => name);
    const orNamed = names.length > 0 ? `, or a place: ${briefly(names, ", ")}` : "";
    throw new UserError(`"${text}" is not a crossing. Write column,row, such as 3,2${orNamed}.`);
  }
  const crossing: Crossing = [Number(match[1]), Number(match[2])];
  if (contains(grid, crossing)) return crossing;
  const { columns, rows } = grid;
  throw new UserError(`${crossing} is outside the ${columns}x${rows} lot. Use 0,0 to ${columns - 1},${rows - 1}.`);
}

/** A crossing, which may have a heading after it. */
export function parseOrigin(text: string, grid: Grid, places?: Places): Origin {
  const comma = text.lastIndexOf(",");
  const word = comma < 0 ? "" : placeKey(text.slice(comma + 1));
  if (!/^[a-z]+$/.test(word)) return { crossing: parseCrossing(text, grid, places) };
  const heading = HEADINGS.find((it) => [HEADING_NAMES[it], HEADING_NAMES[it][0]].includes(word));
  if (heading === undefined) throw notAStart(text);
  return { crossing: parseCrossing(text.slice(0, comma), grid, places), heading };
}

export function parsePlace(text: string, grid: Grid, places?: Places): Place {
  if (!/,\s*[a-z]+\s*$/i.test(text)) throw notAStart(text);
  const { crossing, heading = 0 } = parseOrigin(text, grid, places);
  return { crossing, heading };
}

function notAStart(text: string): UserError {
  return new UserError(`"${text}" is not a start. Write a crossing or a place, and N, E, S or W, such as 0,0,E.`);
}

/** The first few, for a message. */
export function briefly(items: readonly string[], separator: string): string {
  const more = items.length - LISTED;
  return items.slice(0, LISTED).join(separator) + (more > 0 ? ` and ${more} more` : "");
}

export function parseRoad(text: string, grid: Grid): Road {
  const ends = text.split(":");
  const road: Road | undefined =
    ends.length === 2 ? [parseCrossing(ends[0], grid), parseCrossing(ends[1], grid)] : undefined;
  if (road && headingOf(road) !== undefined) return road;
  throw new UserError(`"${text}" is not a road. Write two neighbouring crossings, such as 1,0:2,0.`);
}
