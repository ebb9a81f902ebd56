import { UserError } from "../../compiler/user-error.js";
import { checkGrid, type Grid, type Place, parsePlace, parseRoad, type Road } from "./grid.js";

/** A taped lot, as people describe it. What is left out is as in the reference lot. */
export interface World {
  readonly version?: 1;
  /** By default 4 columns and 3 rows of crossings, 500 mm apart. */
  readonly grid?: { readonly columns: number; readonly rows: number; readonly spacing?: number };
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

const REFERENCE_GRID = { columns: 4, rows: 3, spacing: 500 } as const;
const REFERENCE_START = "0,0,E";
const [MIN_SPACING, MAX_SPACING] = [200, 5000];

export function parseWorld(world: World): Lot {
  const grid = checkGrid(world.grid ?? REFERENCE_GRID);
  const spacing = world.grid?.spacing ?? REFERENCE_GRID.spacing;
  if (!(spacing >= MIN_SPACING && spacing <= MAX_SPACING)) {
    throw new UserError(`Crossings cannot be ${spacing} mm apart. Use ${MIN_SPACING} to ${MAX_SPACING}.`);
  }
  const robots = world.robots?.length ? world.robots : [{}];
  return {
    grid,
    spacing,
    starts: robots.map(({ start = REFERENCE_START }) => parsePlace(start, grid)),
    cars: (world.cars ?? []).map(({ road }) => parseRoad(road, grid)),
  };
}
