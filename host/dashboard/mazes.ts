// The mazes that the page offers: rcxc's, and those of the project in which it was started.
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "../../common/user-error.js";
import { type Maze, mazeOf, packagedMazes } from "../lab/mazes/maze.js";
import { readWorld, readWorldText } from "../world/world-file.js";

const FOLDERS: readonly string[] = [".", "mazes", "worlds", "worlds/mazes"];
/** The page's canvas holds no more. */
const MAX_SIDE = 200;

/** A project's maze is named by its path, as for `rcxc mazes`. */
export function offeredMazes(project: string): Maze[] {
  const names = FOLDERS.flatMap((folder) => lotFilesIn(join(project, folder)).map((name) => posix.join(folder, name)));
  return [...packagedMazes(), ...names.flatMap((name) => mazeIn(join(project, name), name) ?? [])];
}

function lotFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /\.ya?ml$/i.test(name))
      .sort();
  } catch {
    // Few projects have all of the folders.
    return [];
  }
}

function mazeIn(file: string, name: string): Maze | undefined {
  try {
    // Parsing every YAML file of a project would hold up the server.
    if (!/exit/i.test(readWorldText(file))) return undefined;
    const maze = mazeOf(readWorld(file), name);
    return Math.max(maze.grid.columns, maze.grid.rows) <= MAX_SIDE ? maze : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
