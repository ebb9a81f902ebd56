// The lot's own planners as pilots. Each plans the whole way afresh at every step, in four directions.
import { addTo } from "../../../common/add-to.js";
import { ROADS_ONLY } from "../../planning/costs.js";
import type { Planner } from "../../planning/planner.js";
import { PLANNERS } from "../../planning/planners.js";
import { ALWAYS, type Closure } from "../../world/closures.js";
import { type Crossing, contains, isSameCrossing, roadNumber } from "../../world/grid.js";
import type { Arena } from "./arena.js";
import { forecast } from "./movers.js";
import { FOUR_MOVES, isSafe, type Move, moved, moveOf, type Pilot, STAY, type Stride } from "./moves.js";

/** How many steps ahead the timed planner is told of. Beyond that, over half of the movers have changed their motion. */
const HORIZON = 10;

/** The roads that one step's plan must keep off. A step is one unit of time. */
class Hazards {
  private readonly closures = new Map<number, Closure[]>();

  constructor(private readonly arena: Arena) {}

  closeRoad(road: Stride, closure: Closure): void {
    const { grid } = this.arena.network;
    if (contains(grid, road[1])) addTo(this.closures, roadNumber(grid, road), closure);
  }

  closeCell(cell: Crossing, closure: Closure): void {
    for (const move of FOUR_MOVES) this.closeRoad([cell, moved(cell, move)], closure);
  }

  firstMove(planner: Planner, here: Crossing): Move {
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

/** Takes the movers to stay where they are. */
export function astarPilot(arena: Arena): Pilot {
  return (here, seen) => {
    const hazards = new Hazards(arena);
    for (const [, cell] of seen) if (!isSameCrossing(cell, here)) hazards.closeCell(cell, ALWAYS);
    return hazards.firstMove(PLANNERS.astar, here);
  };
}

/** Has the field's forecast, carried further. */
export function timedPilot(arena: Arena): Pilot {
  const { network } = arena;
  return (here, seen) => {
    const hazards = new Hazards(arena);
    const coming = seen.map((stride) => forecast(network, stride));
    for (let stride of coming) {
      for (let step = 0; step < HORIZON; step++, stride = forecast(network, stride)) {
        // Closing the roads of the robot's own cell would pin it in the mover's way.
        if (step > 0 || !isSameCrossing(stride[1], here))
          hazards.closeCell(stride[1], { fromMs: step, untilMs: step + 1 });
        else if (Math.hypot(...moveOf(stride)) === 1) hazards.closeRoad(stride, { fromMs: 0, untilMs: 1 });
      }
    }
    // The planner takes waiting to be safe, as it is in a lot. Here the robot may have to step aside.
    const planned = hazards.firstMove(PLANNERS.timed, here);
    return [planned, ...FOUR_MOVES].find((move) => isSafe(network, here, move, coming)) ?? planned;
  };
}
