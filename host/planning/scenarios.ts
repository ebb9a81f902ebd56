// The `.scen` files of the Moving AI Lab's benchmarks: a start and a goal on each row, counted from the top left.
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { type Closures, closedAt } from "../world/closures.js";
import { type Crossing, contains } from "../world/grid.js";
import { isWall, type RoadNetwork } from "../world/road-network.js";
import { shown } from "../world/schema/parts.js";
import { readWorldText } from "../world/world-file.js";
import { ROADS_ONLY } from "./costs.js";
import type { Planner } from "./planner.js";

export interface ScenarioRow {
  readonly from: Crossing;
  readonly to: Crossing;
  /** The file's own length, which allows diagonal steps. */
  readonly listedLength: number;
}

const VERSION_LINE = /^version\b/i;
/** The width, the height, two points and the length. They are counted from the end, as a map's name may have spaces. */
const NUMBERS = 7;
const ROW_HINT = "A row is a bucket, the map's name, width and height, the start's x and y, the goal's, and a length.";

export function readScenario(files: Files, file: string, network: RoadNetwork): ScenarioRow[] {
  const text = readWorldText(files, file, "a Moving AI .scen file");
  const rows: ScenarioRow[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    const content = line.trim();
    if (content === "" || VERSION_LINE.test(content)) continue;
    rows.push(parseRow(content, network, (message) => new UserError(`${file}:${index + 1}: ${message}`)));
  }
  if (rows.length === 0) throw new UserError(`${file} has no rows. ${ROW_HINT}`);
  return rows;
}

function parseRow(text: string, network: RoadNetwork, refuse: (message: string) => UserError): ScenarioRow {
  const fields = text.split(/\s+/);
  if (fields.length < NUMBERS + 2) throw refuse(`This row has ${fields.length} of ${NUMBERS + 2} fields. ${ROW_HINT}`);
  const [width, height, fromX, fromY, toX, toY, listedLength] = fields.slice(-NUMBERS).map((field, index) => {
    const isLength = index === NUMBERS - 1;
    const value = Number(isLength ? field.replace(",", ".") : field);
    if (isLength ? Number.isFinite(value) : /^-?\d+$/.test(field)) return value;
    throw refuse(`${shown(field)} stands where a ${isLength ? "length" : "whole number"} belongs. ${ROW_HINT}`);
  });
  const { columns, rows } = network.grid;
  if (width !== columns || height !== rows)
    throw refuse(`This row is for a ${width}x${height} map, and the lot is ${columns}x${rows}. Name the row's map.`);
  const crossingAt = (what: string, x: number, y: number): Crossing => {
    const crossing: Crossing = [x, rows - 1 - y];
    if (contains(network.grid, crossing) && !isWall(network, crossing)) return crossing;
    const cause = contains(network.grid, crossing) ? "a wall" : "outside the map";
    throw refuse(`The ${what}, x ${x} and y ${y}, is ${cause}. Count both from 0 at the top left.`);
  };
  return { from: crossingAt("start", fromX, fromY), to: crossingAt("goal", toX, toY), listedLength };
}

/** The roads on each row's route, or null where there is no way. The cars stay as they are at `atMs`. */
export function lengthsOf(
  rows: readonly ScenarioRow[],
  planner: Planner,
  { network, closures, atMs }: { readonly network: RoadNetwork; readonly closures: Closures; readonly atMs: number },
): (number | null)[] {
  const standing = { network, costs: ROADS_ONLY, closures: closedAt(closures, atMs) };
  return rows.map(({ from, to }) => planner.plan({ ...standing, from: { crossing: from }, to }).route?.cost ?? null);
}
