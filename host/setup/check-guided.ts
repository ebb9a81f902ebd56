// Refuses a lot whose robots cannot be guided, before anything is compiled or any port is opened.
import { UserError } from "../../common/user-error.js";
import { checkFleet } from "../navigator/fleet/check-fleet.js";
import type { Crossing } from "../world/grid.js";
import { checkOnCrossing, type Lot } from "../world/lot.js";

/** `goal` is where the first robot ends. */
export function checkGuided(lot: Lot, goal?: Crossing): void {
  const { robots, robotEntries } = lot;
  if (robots.length > Math.max(1, robotEntries.length))
    throw new UserError("The navigator cannot guide the robots of a count. List each, with a start of its own.");
  const controlled = robots.findIndex(({ controller }) => controller !== undefined);
  if (controlled >= 0)
    throw new UserError(
      `Robot ${controlled + 1} has a controller, and the navigator guides only the AGV. Leave it out, or use rcxc sim.`,
    );
  if (robots.length > 1) checkFleet(lot, goal);
  else checkOnCrossing(lot);
}
