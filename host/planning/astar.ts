// A* over crossings and headings, so that turns can cost something.
import { type Crossing, contains, type Grid, HEADINGS, neighbour, type Place, type Road } from "./grid.js";
import { Heap } from "./heap.js";

/** In proportion to the reference robot's times: 4.2 s for a road, 0.8 s for a quarter turn. */
export const ROAD_COST = 5;
/** By the number of quarter turns to the left. */
export const TURN_COSTS: readonly number[] = [0, 1, 2, 1];

export interface Route {
  /** From the start to the goal, both included. */
  readonly crossings: readonly Crossing[];
  readonly cost: number;
}

interface Node extends Place {
  readonly cost: number;
  /** The cost so far plus the Manhattan distance to go, which never overestimates. */
  readonly estimate: number;
  readonly previous: Node | undefined;
}

/** The cheapest route, or nothing if there is none. */
export function planRoute(
  grid: Grid,
  start: Place,
  goal: Crossing,
  isBlocked: (road: Road) => boolean,
): Route | undefined {
  const costToGo = ([column, row]: Crossing): number =>
    ROAD_COST * (Math.abs(column - goal[0]) + Math.abs(row - goal[1]));
  const indexOf = ({ crossing: [column, row], heading }: Place): number => (row * grid.columns + column) * 4 + heading;
  const settled = new Uint8Array(grid.columns * grid.rows * 4);
  // Of equally promising nodes, the one nearest the goal goes first.
  const open = new Heap<Node>((a, b) => a.estimate < b.estimate || (a.estimate === b.estimate && a.cost > b.cost));
  open.push({ ...start, cost: 0, estimate: costToGo(start.crossing), previous: undefined });

  for (let node = open.pop(); node; node = open.pop()) {
    if (node.estimate === node.cost) return { crossings: crossingsTo(node), cost: node.cost };
    if (settled[indexOf(node)]) continue;
    settled[indexOf(node)] = 1;
    for (const heading of HEADINGS) {
      const crossing = neighbour(node.crossing, heading);
      if (!contains(grid, crossing) || isBlocked([node.crossing, crossing])) continue;
      const cost = node.cost + TURN_COSTS[(heading - node.heading) & 3] + ROAD_COST;
      open.push({ crossing, heading, cost, estimate: cost + costToGo(crossing), previous: node });
    }
  }
  return undefined;
}

function crossingsTo(last: Node): Crossing[] {
  const crossings: Crossing[] = [];
  for (let node: Node | undefined = last; node; node = node.previous) crossings.push(node.crossing);
  return crossings.reverse();
}
