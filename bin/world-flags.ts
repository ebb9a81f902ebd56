// The flags that describe a lot, and the file under them.

import type { Command } from "commander";
import { UserError } from "../common/user-error.js";
import { disk } from "../host/node/disk.js";
import { parseGrid } from "../host/world/grid.js";
import { withFirstRobot } from "../host/world/lot.js";
import type { World } from "../host/world/schema/world.js";
import { parseSeed, repeated, type SharedFlags } from "./options.js";

export interface WorldFlags extends SharedFlags {
  readonly world?: string;
  readonly grid?: string;
  readonly from?: string;
  readonly car?: readonly string[];
}

/** Those that say what lies on the floor. */
export function addLotFlags(command: Command): Command {
  return command
    .option("--world <file>", "a lot file, which the other flags override")
    .option("--grid <4x3>", "the lot's crossings, columns by rows");
}

export function addWorldFlags(command: Command): Command {
  return addLotFlags(command)
    .option("--from <0,0,E>", "where the robot starts, and which way it faces")
    .option("--car <1,0:2,0>", "a simulated car on that road, unannounced (repeatable)", repeated)
    .option("--seed <n>", "for sensor noise, random() and faults (default: 1)", parseSeed);
}

/** For a command whose argument is the same as `--world`. */
export function lotFileOf(argument: string | undefined, { world }: WorldFlags): string | undefined {
  if (argument !== undefined && world !== undefined) throw new UserError("Two lot files are named. Leave one out.");
  return argument ?? world;
}

export function describesLot({ world, grid, from, car }: WorldFlags): boolean {
  return [world, grid, from, car].some((flag) => flag !== undefined);
}

/** Nothing if no flag describes a lot. */
export async function worldOf(flags: WorldFlags): Promise<World | undefined> {
  if (!describesLot(flags)) return undefined;
  const { world: file, grid, from, car } = flags;
  const world: World = file === undefined ? {} : (await import("../host/world/world-file.js")).readWorld(disk, file);
  const size = grid === undefined ? undefined : parseGrid(grid);
  const { map } = world;
  if (size && map && (size.columns !== map[0].length || size.rows !== map.length))
    throw new UserError(
      `${file} has a ${map[0].length}x${map.length} map, which sets the lot's size. Leave out --grid.`,
    );
  return {
    ...withFirstRobot(world, from === undefined ? {} : { start: from, at: undefined }),
    grid: size ? { ...world.grid, ...size } : world.grid,
    cars: car?.map((road) => ({ road })) ?? world.cars,
  };
}
