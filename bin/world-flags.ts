// The flags that describe a lot, and the file under them.

import type { Command } from "commander";
import { counted } from "../common/counted.js";
import { UserError } from "../common/user-error.js";
import { disk } from "../host/node/disk.js";
import { parseGrid } from "../host/world/grid.js";
import { withFirstRobot } from "../host/world/lot.js";
import type { World } from "../host/world/schema/world.js";
import { parseSeed, repeated, type SharedFlags } from "./options.js";

export interface WorldFlags extends SharedFlags {
  readonly world?: string;
  readonly grid?: string;
  readonly from?: readonly string[];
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
    .option("--from <0,0,E>", "where the robot starts, and which way it faces; repeat it for each of several", repeated)
    .option("--car <1,0:2,0>", "a simulated car on that road, unannounced (repeatable)", repeated)
    .option("--seed <n>", "for sensor noise, random(), faults, and random rides and cars (default: 1)", parseSeed);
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
    ...withStarts(world, from),
    grid: size ? { ...world.grid, ...size } : world.grid,
    cars: car?.map((road) => ({ road })) ?? world.cars,
    randomCars: car ? undefined : world.randomCars,
  };
}

/** One start is the first robot's. For a lone robot the last counts, as with any flag that is given twice. */
function withStarts(world: World, starts: readonly string[] = []): World {
  const { robots = [] } = world;
  const start = starts.at(-1);
  if (starts.length > 1 && robots.length < 2)
    console.error(
      `warning: the lot has one robot, so only the last --from counts (${start}). For a fleet, list its robots in a lot file.`,
    );
  if (starts.length < 2 || robots.length < 2)
    return withFirstRobot(world, start === undefined ? {} : { start, at: undefined });
  checkStartForEach(starts, robots.length);
  return { ...world, robots: robots.map((robot, index) => ({ ...robot, start: starts[index], at: undefined })) };
}

export function checkStartForEach(starts: readonly string[] | undefined, robots: number): void {
  if (starts === undefined || robots < 2 || starts.length === robots) return;
  throw new UserError(
    `The lot has ${robots} robots, and --from gives ${counted(starts.length, "start")}. Give it once for each, in their order.`,
  );
}
