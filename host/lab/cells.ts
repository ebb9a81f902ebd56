// The lot as the experiments at cell level see it: its crossings are their cells.
import { UserError } from "../../common/user-error.js";
import type { Lot } from "../world/lot.js";

/** Refuses a lot with walls or obstacles between its cells, since their robots would pass through those. */
export function checkCells(lot: Lot, name: string): Lot {
  if (!lot.layout.hasGridTape)
    throw new UserError(`${name} has no cells. Give it a map, or run its robots with "rcxc sim".`);
  const { walls, stillObstacles, movingObstacles, cans } = lot.layout;
  const solids = { walls, obstacles: [...stillObstacles, ...movingObstacles], cans };
  const [key] = Object.entries(solids).find(([, all]) => all.length > 0) ?? [];
  if (key) throw new UserError(`${name} has ${key}, which only "rcxc sim" heeds. Draw them in a map, as @.`);
  return lot;
}
