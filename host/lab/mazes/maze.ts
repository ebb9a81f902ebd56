// A maze is a lot whose crossings are its cells, with a place named "exit".
import type { Files } from "../../../common/files.js";
import { UserError } from "../../../common/user-error.js";
import type { Crossing, Place } from "../../world/grid.js";
import { checkOnCrossing, type Lot } from "../../world/lot.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { readLot } from "../../world/world-file.js";
import { checkCells } from "../cells.js";

export interface Maze extends RoadNetwork {
  readonly name: string;
  readonly start: Place;
  readonly exit: Crossing;
}

export const MAZE_NAMES: readonly string[] = ["winding", "branching", "spiral", "loops", "rooms", "rings", "open"];

export function mazeOf(lot: Lot, name: string): Maze {
  const { grid, walls, roads, exits, roadCount, places } = checkCells(lot, name);
  const exit = places.get("exit")?.crossing;
  if (!exit) throw new UserError(`${name} has no exit. Name one in a lot file, as in: places: { exit: "3,2" }`);
  return { name, grid, walls, roads, exits, roadCount, start: checkOnCrossing(lot), exit };
}

/** One of `MAZE_NAMES`, or else the path of a lot file. */
export function readMaze(files: Files, name: string): Maze {
  const packaged = MAZE_NAMES.find((it) => it === name.toLowerCase());
  if (packaged) return mazeOf(readLot(files, files.packageFile("worlds", "mazes", `${packaged}.yaml`)), packaged);
  if (files.statusIfThere(name)) return mazeOf(readLot(files, name), name);
  throw new UserError(`There is no maze "${name}". Use ${MAZE_NAMES.join(", ")}, or the path of a lot file.`);
}
