// The lot as the experiments at cell level see it: its crossings are their cells.
import { UserError } from "../../common/user-error.js";
import { type Lot, parseLot } from "../world/lot.js";
import type { World } from "../world/schema/world.js";

/** Refuses what their robots would pass through. */
export function cellsOf(world: World, name: string): Lot {
  const lot = parseLot(world);
  if (!lot.layout.hasGridTape)
    throw new UserError(`${name} has no cells. Give it a map, or run its robots with "rcxc sim".`);
  const key = (["walls", "obstacles"] as const).find((it) => world[it]?.length);
  if (key) throw new UserError(`${name} has ${key}, which only "rcxc sim" heeds. Draw them in a map, as @.`);
  return lot;
}
