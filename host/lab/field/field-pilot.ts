// Follows the field a step at a time. It plans nothing, and looks no further than the field reaches.

import { leastBy } from "../../../common/least-by.js";
import { angleBetween, directionAt, repulsionAt } from "../../planning/field/steering.js";
import { crossingNumber } from "../../world/grid.js";
import type { Arena } from "./arena.js";
import { forecast } from "./movers.js";
import { type CellOffset, isSafe, moved, type Pilot, STAY } from "./moves.js";

/** Each visit raises a cell as much as straying this many degrees, so that a local minimum fills up. */
const DEGREES_A_VISIT = 180;
/** On one cell so often, it gives up. */
const MAX_VISITS = 12;

/** `moves` divide a full turn evenly, from east. */
export function fieldPilot({ network, to }: Arena, moves: readonly CellOffset[]): Pilot {
  const visits = new Uint8Array(network.walls.length);
  return (here, seen) => {
    if (++visits[crossingNumber(network.grid, here)] > MAX_VISITS) return "stuck";
    const coming = seen.map((transition) => forecast(network, transition));
    // Each mover repels from its next place, and from its present one in case it changes its motion.
    const direction = directionAt(here, to, repulsionAt(here, network, coming.flat()));
    const penaltyOf = (move: CellOffset): number =>
      angleBetween((360 * moves.indexOf(move)) / moves.length, direction) +
      DEGREES_A_VISIT * visits[crossingNumber(network.grid, moved(here, move))];
    const safe = moves.filter((move) => isSafe(network, here, move, coming));
    return leastBy(safe, penaltyOf) ?? STAY;
  };
}
