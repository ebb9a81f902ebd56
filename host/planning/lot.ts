import { UserError } from "../../compiler/user-error.js";
import { checkGrid, type Grid, type Place, parsePlace, parseRoad, type Road } from "./grid.js";

/** A taped lot, as people describe it. What is left out is as in the reference lot. */
export interface World {
  readonly version?: 1;
  /** By default 4 columns and 3 rows of crossings, 500 mm apart. */
  readonly grid?: { readonly columns?: number; readonly rows?: number; readonly spacing?: number };
  /** By default one robot at `0,0,E`. */
  readonly robots?: readonly { readonly start?: string }[];
  /** For simulation only: a navigator learns of a car by bumping into it. A road is written `1,0:2,0`. */
  readonly cars?: readonly { readonly road: string }[];
}

export interface Lot {
  readonly grid: Grid;
  readonly spacing: number;
  readonly starts: readonly Place[];
  readonly cars: readonly Road[];
}

export const REFERENCE_GRID = { columns: 4, rows: 3, spacing: 500 } as const;
const REFERENCE_START = "0,0,E";
const [MIN_SPACING, MAX_SPACING] = [200, 5000];

/** A key that is passed over could send the robot down a road that is not there, so none is. */
function checkKeys<Part extends object>(what: string, part: Part, keys: readonly (keyof Part & string)[]): Part {
  const hint = `Use an object with the keys ${keys.join(", ")}.`;
  if (typeof part !== "object" || !part) throw new UserError(`${what} cannot be ${JSON.stringify(part)}. ${hint}`);
  const unknown = Object.keys(part).find((key) => !keys.some((known) => known === key));
  if (unknown !== undefined) throw new UserError(`${what} has no key "${unknown}". ${hint}`);
  return part;
}

export function parseWorld(world: World): Lot {
  const {
    version = 1,
    grid: size = {},
    robots = [],
    cars = [],
  } = checkKeys("A world", world, ["version", "grid", "robots", "cars"]);
  if (version !== 1) throw new UserError(`The world has version ${version}, and this rcxc reads 1. Use a newer rcxc.`);
  if (![robots, cars].every(Array.isArray))
    throw new UserError("A world's robots and cars are lists. Put each in [ ].");
  checkKeys("A grid", size, ["columns", "rows", "spacing"]);
  const { columns = REFERENCE_GRID.columns, rows = REFERENCE_GRID.rows, spacing = REFERENCE_GRID.spacing } = size;
  const grid = checkGrid({ columns, rows });
  if (!(spacing >= MIN_SPACING && spacing <= MAX_SPACING)) {
    throw new UserError(`Crossings cannot be ${spacing} mm apart. Use ${MIN_SPACING} to ${MAX_SPACING}.`);
  }
  const starts = robots.map((robot) => checkKeys("A robot", robot, ["start"]).start ?? REFERENCE_START);
  return {
    grid,
    spacing,
    starts: (starts.length > 0 ? starts : [REFERENCE_START]).map((start) => parsePlace(start, grid)),
    cars: cars.map((car) => parseRoad(String(checkKeys("A car", car, ["road"]).road), grid)),
  };
}
