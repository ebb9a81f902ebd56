// The lot's own planners as pilots. Each plans the whole way afresh at every step, in four directions.
import { addTo } from "../../../common/add-to.js";
import { ROADS_ONLY } from "../../planning/costs.js";
import type { Planner } from "../../planning/planner.js";
import { PLANNERS } from "../../planning/planners.js";
import { ALWAYS, type Closure } from "../../world/closures.js";
import { type Crossing, contains, isSameCrossing, roadNumber } from "../../world/grid.js";
import type { Arena } from "./arena.js";
import { forecast } from "./movers.js";
import { type CellOffset, FOUR_MOVES, isSafe, moved, moveOf, type Pilot, STAY, type Transition } from "./moves.js";

/** How many steps ahead the timed planner is told of. Beyond that, over half of the movers have changed their motion. */
const HORIZON = 10;

/** The roads that one step's plan must keep off. A step is one unit of time. */
class Hazards {
  private readonly closures = new Map<number, Closure[]>();

  constructor(private readonly arena: Arena) {}

  closeRoad(road: Transition, closure: Closure): void {
    const { grid } = this.arena.network;
    if (contains(grid, road[1])) addTo(this.closures, roadNumber(grid, road), closure);
  }

  closeCell(cell: Crossing, closure: Closure): void {
    for (const move of FOUR_MOVES) this.closeRoad([cell, moved(cell, move)], closure);
  }

  firstMove(planner: Planner, here: Crossing): CellOffset {
    const { network, to } = this.arena;
    const { route } = planner.plan({
      network,
      from: { crossing: here },
      to,
      costs: ROADS_ONLY,
      closures: this.closures,
    });
    return route?.waits[0] === 0 ? moveOf([here, route.crossings[1]]) : STAY;
  }
}

/** It plans as if the movers stayed where they are. */
export function astarPilot(arena: Arena): Pilot {
  return (here, seen) => {
    const hazards = new Hazards(arena);
    for (const [, cell] of seen) if (!isSameCrossing(cell, here)) hazards.closeCell(cell, ALWAYS);
    return hazards.firstMove(PLANNERS.astar, here);
  };
}

/** It plans with the same forecast as the field pilot, carried `HORIZON` steps ahead. */
export function timedPilot(arena: Arena): Pilot {
  const { network } = arena;
  return (here, seen) => {
    const hazards = new Hazards(arena);
    const coming = seen.map((transition) => forecast(network, transition));
    for (let transition of coming) {
      for (let step = 0; step < HORIZON; step++, transition = forecast(network, transition)) {
        // Closing the roads of the robot's own cell would pin it in the mover's way.
        if (step > 0 || !isSameCrossing(transition[1], here))
          hazards.closeCell(transition[1], { fromMs: step, untilMs: step + 1 });
        else if (Math.hypot(...moveOf(transition)) === 1) hazards.closeRoad(transition, { fromMs: 0, untilMs: 1 });
      }
    }
    // The planner takes waiting to be safe, as it is in a lot. Here the robot may have to step aside.
    const planned = hazards.firstMove(PLANNERS.timed, here);
    return [planned, ...FOUR_MOVES].find((move) => isSafe(network, here, move, coming)) ?? planned;
  };
}
