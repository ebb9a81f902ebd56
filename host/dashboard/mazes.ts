// The mazes that the page offers: rcxc's, and those of the project in which it was started.
import { join } from "pathe";
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { MAZE_NAMES, type Maze, mazeOf, readMaze } from "../lab/mazes/maze.js";
import { readLot, readWorldText } from "../world/world-file.js";

const FOLDERS: readonly string[] = [".", "mazes", "worlds", "worlds/mazes"];
/** The page's canvas holds no more. */
const MAX_SIDE = 200;

/** A project's maze is named by its path, as for `rcxc mazes`. */
export function offeredMazes(files: Files, project: string): Maze[] {
  const names = FOLDERS.flatMap((folder) => lotFilesIn(files, join(project, folder)).map((name) => join(folder, name)));
  const packaged = MAZE_NAMES.map((name) => readMaze(files, name));
  return [...packaged, ...names.flatMap((name) => mazeIn(files, join(project, name), name) ?? [])];
}

function lotFilesIn(files: Files, folder: string): string[] {
  try {
    return files
      .list(folder)
      .filter((name) => /\.ya?ml$/i.test(name))
      .sort();
  } catch {
    // Few projects have all of the folders.
    return [];
  }
}

function mazeIn(files: Files, file: string, name: string): Maze | undefined {
  try {
    // Parsing every YAML file of a project would hold up the server.
    if (!/exit/i.test(readWorldText(files, file))) return undefined;
    const maze = mazeOf(readLot(files, file), name);
    return Math.max(maze.grid.columns, maze.grid.rows) <= MAX_SIDE ? maze : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
