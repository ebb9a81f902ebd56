// A maze is a lot whose crossings are its cells, with a place named "exit".
import { existsSync } from "node:fs";
import { UserError } from "../../../common/user-error.js";
import { packageFile } from "../../node/disk.js";
import type { Crossing, Place } from "../../world/grid.js";
import { checkOnCrossing } from "../../world/lot.js";
import type { RoadNetwork } from "../../world/road-network.js";
import type { World } from "../../world/schema/world.js";
import { readWorld } from "../../world/world-file.js";
import { cellsOf } from "../cells.js";

export interface Maze extends RoadNetwork {
  readonly name: string;
  readonly start: Place;
  readonly exit: Crossing;
}

export const MAZE_NAMES: readonly string[] = ["winding", "branching", "spiral", "loops", "rooms", "rings", "open"];

export function mazeOf(world: World, name: string): Maze {
  const lot = cellsOf(world, name);
  const { grid, walls, roads, exits, roadCount, places } = lot;
  const exit = places.get("exit")?.crossing;
  if (!exit) throw new UserError(`${name} has no exit. Name one in a lot file, as in: places: { exit: "3,2" }`);
  return { name, grid, walls, roads, exits, roadCount, start: checkOnCrossing(lot), exit };
}

/** One of `MAZE_NAMES`, or else the path of a lot file. */
export function readMaze(name: string): Maze {
  const packaged = MAZE_NAMES.find((it) => it === name.toLowerCase());
  if (packaged) return mazeOf(readWorld(packageFile("worlds", "mazes", `${packaged}.yaml`)), packaged);
  if (existsSync(name)) return mazeOf(readWorld(name), name);
  throw new UserError(`There is no maze "${name}". Use ${MAZE_NAMES.join(", ")}, or the path of a lot file.`);
}

export function packagedMazes(): Maze[] {
  return MAZE_NAMES.map(readMaze);
}
