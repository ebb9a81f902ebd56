import { UserError } from "../../compiler/user-error.js";
import { checkGrid, type Grid, type Place, parsePlace, parseRoad, type Road } from "./grid.js";
import { type Calibration, checkWorld, type KeyPath, type World, WorldError } from "./world-schema.js";

export interface LotRobot {
  readonly start: Place;
  readonly track: number;
  readonly calibration: Calibration;
}

/** A world with its texts read and its gaps filled. */
export interface Lot {
  readonly grid: Grid;
  readonly spacing: number;
  /** At least one. */
  readonly robots: readonly LotRobot[];
  readonly cars: readonly Road[];
}

export const REFERENCE_GRID = { columns: 4, rows: 3, spacing: 500 } as const;
export const REFERENCE_TRACK = 110;
const REFERENCE_START = "0,0,E";

/** `lead` says what was being read, where the message alone would not. */
function at<Value>(path: KeyPath, parse: () => Value, lead: string = ""): Value {
  try {
    return parse();
  } catch (error) {
    throw error instanceof UserError ? new WorldError(path, lead + error.message) : error;
  }
}

export function parseWorld(world: World): Lot {
  const { grid: size = {}, robots = [], cars = [] } = checkWorld(world);
  const { columns = REFERENCE_GRID.columns, rows = REFERENCE_GRID.rows, spacing = REFERENCE_GRID.spacing } = size;
  const grid = at(["grid"], () => checkGrid({ columns, rows }));
  return {
    grid,
    spacing,
    robots: (robots.length > 0 ? robots : [{}]).map(({ start = REFERENCE_START, body, calibration = {} }, index) => ({
      start: at(["robots", index, "start"], () => parsePlace(start, grid), "The robot's start: "),
      track: body?.track ?? REFERENCE_TRACK,
      calibration,
    })),
    cars: cars.map(({ road }, index) =>
      at(["cars", index, "road"], () => parseRoad(road, grid), `The car on ${road}: `),
    ),
  };
}
