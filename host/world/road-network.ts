// Which roads a lot has, and which ways they may be driven.
import { UserError } from "../../common/user-error.js";
import {
  type Crossing,
  checkGrid,
  contains,
  crossingNumber,
  type Grid,
  HEADINGS,
  headingOf,
  neighbour,
  parseRoad,
  type Road,
  roadName,
} from "./grid.js";
import { at, shown, WorldError } from "./schema/parts.js";
import type { World } from "./schema/world.js";

/** Each array is by crossing number. */
export interface RoadNetwork {
  readonly grid: Grid;
  /** 1 where a map has a wall in place of a crossing. */
  readonly walls: Uint8Array;
  /** A bit for each heading in which a road leads on. */
  readonly roads: Uint8Array;
  /** The same, for those that may be driven that way. */
  readonly exits: Uint8Array;
  readonly roadCount: number;
}

type RoadKeys = Pick<World, "map" | "missing" | "oneWay">;

const [EAST, NORTH, WEST, SOUTH] = HEADINGS.map((heading) => 1 << heading);
/** Moving AI's ground and swamp can be driven on, and so can a warehouse's endpoints. The rest are walls, trees and water. */
const OPEN_SIGNS = ".GSE";
const STRANGE_SIGN = /[^.GSE@OTW]/iu;

const bitOf = (road: Road): number => 1 << (headingOf(road) ?? HEADINGS.length);
const reversed = ([from, to]: Road): Road => [to, from];

export function gridOfMap(map: readonly string[]): Grid {
  const grid = checkGrid({ columns: map.at(0)?.length ?? 0, rows: map.length });
  for (const [index, line] of map.entries()) {
    const [sign] = STRANGE_SIGN.exec(line) ?? [];
    if (sign) throw new WorldError([index], `A map cannot hold ${shown(sign)}. Use . for a crossing and @ for a wall.`);
    if (line.length !== grid.columns)
      throw new WorldError([index], `This row is ${line.length} wide. Make it ${grid.columns}, like the first.`);
  }
  return grid;
}

export function networkOf(grid: Grid, { map = [], missing = [], oneWay = [] }: RoadKeys = {}): RoadNetwork {
  const { columns, rows } = grid;
  const walls = new Uint8Array(columns * rows);
  for (const [index, line] of map.entries()) {
    const signs = line.toUpperCase();
    const first = (rows - 1 - index) * columns;
    for (let column = 0; column < columns; column++)
      walls[first + column] = Number(!OPEN_SIGNS.includes(signs[column]));
  }

  const roads = new Uint8Array(walls.length);
  let roadCount = 0;
  const join = (from: number, to: number, onward: number, back: number): void => {
    if (walls[from] || walls[to]) return;
    roads[from] |= onward;
    roads[to] |= back;
    roadCount++;
  };
  for (let from = 0; from < walls.length; from++) {
    if ((from + 1) % columns !== 0) join(from, from + 1, EAST, WEST);
    if (from + columns < walls.length) join(from, from + columns, NORTH, SOUTH);
  }
  for (const [index, text] of missing.entries()) {
    const road = at(["missing", index], () => parseRoad(text, grid), "A missing road: ");
    if (hasRoad({ grid, roads }, road)) roadCount--;
    for (const way of [road, reversed(road)]) roads[crossingNumber(grid, way[0])] &= ~bitOf(way);
  }

  const network: RoadNetwork = { grid, walls, roads, exits: roads.slice(), roadCount };
  for (const [index, text] of oneWay.entries()) {
    const road = at(["oneWay", index], () => findRoad(text, network), "A one-way road: ");
    if (!mayDrive(network, road))
      throw new WorldError(["oneWay", index], `${roadName(road)} is one-way in both directions. Leave one out.`);
    network.exits[crossingNumber(grid, road[1])] &= ~bitOf(reversed(road));
  }
  return network;
}

export function hasRoad({ grid, roads }: Pick<RoadNetwork, "grid" | "roads">, road: Road): boolean {
  return contains(grid, road[0]) && (roads[crossingNumber(grid, road[0])] & bitOf(road)) !== 0;
}

/** From its first crossing to its second. */
export function mayDrive({ grid, exits }: RoadNetwork, road: Road): boolean {
  return hasRoad({ grid, roads: exits }, road);
}

export function isWall({ grid, walls }: RoadNetwork, crossing: Crossing): boolean {
  return walls[crossingNumber(grid, crossing)] === 1;
}

/** Reads a road, and refuses one that the lot lacks. */
export function findRoad(text: string, network: RoadNetwork): Road {
  const road = parseRoad(text, network.grid);
  if (hasRoad(network, road)) return road;
  throw new UserError(`The lot has no road ${roadName(road)}: it is missing, or ends in a wall. Choose another.`);
}

/** The roads between two corners, each from its west or south end. */
export function roadsWithin(network: RoadNetwork, [west, south]: Crossing, [east, north]: Crossing): Road[] {
  const found: Road[] = [];
  for (let row = south; row <= north; row++) {
    for (let column = west; column <= east; column++) {
      for (const heading of HEADINGS.slice(0, 2)) {
        const road: Road = [[column, row], neighbour([column, row], heading)];
        if (road[1][0] <= east && road[1][1] <= north && hasRoad(network, road)) found.push(road);
      }
    }
  }
  return found;
}
