// The one search behind every planner. They differ in how they rank a node, and in the closures that they heed.
import { FOR_EVER, firstGap } from "../world/closures.js";
import { COLUMN_STEPS, type Crossing, crossingNumber, crossingOf, ROW_STEPS } from "../world/grid.js";
import { Frontier } from "./frontier.js";
import { type PlanResult, QUARTER_TURNS, type Query, type Route } from "./planner.js";

/** A node's rank is the weighted sum of its cost so far and of the Manhattan distance to go. */
export interface RankWeights {
  readonly soFar: number;
  readonly toGo: number;
}

const NO_NODE = -1;

/** What is known of each node. It is kept from search to search, so that a short route in a large lot costs little. */
class SearchTables {
  readonly frontier: Frontier = new Frontier();
  readonly costs: Float64Array;
  readonly previous: Int32Array;
  /** A bit for each heading in which it is worth going on. */
  readonly onward: Uint8Array;
  /** `reached` for a node that this search has reached, and 1 more for one that it has expanded. */
  readonly marks: Float64Array;
  reached: number = 0;

  constructor(readonly size: number) {
    this.costs = new Float64Array(size);
    this.previous = new Int32Array(size);
    this.onward = new Uint8Array(size);
    this.marks = new Float64Array(size);
  }
}

let kept = new SearchTables(0);

function freshTables(size: number): SearchTables {
  if (kept.size < size) kept = new SearchTables(size);
  kept.reached += 2;
  kept.frontier.clear();
  return kept;
}

/**
 * The robot may wait at any crossing, so coming sooner is never worse, and one cost for each node is enough
 * although closures come and go.
 */
export function search(query: Query, { soFar, toGo }: RankWeights): PlanResult {
  const { network, from, to, closures, startMs = 0, onExpand } = query;
  const { road: roadCost, turn: turnCost, exposed } = query.costs;
  const { grid, exits } = network;
  const { columns } = grid;
  // Where turns cost something, a node's two low bits are the heading on arrival.
  const shift = turnCost > 0 ? 2 : 0;
  const headingMask = (1 << shift) - 1;
  // Where they do not, the way back leads to a node that is done with.
  const backBit = turnCost > 0 ? 0 : 1;
  const tables = freshTables(exits.length << shift);
  const { frontier, costs, previous, onward, marks, reached } = tables;
  const goal = crossingNumber(grid, to);
  const [goalColumn, goalRow] = to;
  const costToGo = toGo * roadCost;
  const hasClosures = closures !== undefined && closures.size > 0;

  for (let heading = 0; heading <= headingMask; heading++) {
    if (from.heading !== undefined && heading !== (from.heading & headingMask)) continue;
    const node = (crossingNumber(grid, from.crossing) << shift) | heading;
    marks[node] = reached;
    costs[node] = 0;
    previous[node] = NO_NODE;
    onward[node] = exits[node >> shift];
    frontier.push(node, 0);
  }

  let expanded = 0;
  for (let node = frontier.pop(); node >= 0; node = frontier.pop()) {
    if (marks[node] !== reached) continue;
    const here = node >> shift;
    if (here === goal) return { route: routeTo(node, shift, query, tables), expanded };
    marks[node] = reached + 1;
    expanded++;
    if (onExpand) onExpand(here);
    const row = (here / columns) | 0;
    const column = here - row * columns;
    // Going by the set bits spares a test of each heading, which a processor cannot predict in a maze.
    for (let ways = onward[node]; ways !== 0; ways &= ways - 1) {
      const heading = 31 - Math.clz32(ways & -ways);
      const there = here + COLUMN_STEPS[heading] + ROW_STEPS[heading] * columns;
      const next = (there << shift) | (heading & headingMask);
      if (marks[next] > reached) continue;
      const turning = turnCost * QUARTER_TURNS[(heading - node) & 3];
      const closed = hasClosures ? closures.get(2 * Math.min(here, there) + (heading & 1)) : undefined;
      const readyMs = startMs + costs[node];
      const wait = closed ? firstGap(closed, readyMs, turning + exposed) - readyMs : 0;
      const cost = costs[node] + turning + roadCost + wait;
      if (cost === FOR_EVER || (marks[next] === reached && costs[next] <= cost)) continue;
      marks[next] = reached;
      costs[next] = cost;
      previous[next] = node;
      onward[next] = exits[there] & ~(backBit << (heading ^ 2));
      const distance =
        Math.abs(column + COLUMN_STEPS[heading] - goalColumn) + Math.abs(row + ROW_STEPS[heading] - goalRow);
      frontier.push(next, soFar * cost + costToGo * distance);
    }
  }
  return { expanded };
}

function routeTo(
  last: number,
  shift: number,
  { network, costs: unit }: Query,
  { costs, previous }: SearchTables,
): Route {
  const crossings: Crossing[] = [];
  const waits: number[] = [];
  for (let node = last; node !== NO_NODE; node = previous[node]) {
    crossings.push(crossingOf(network.grid, node >> shift));
    const before = previous[node];
    // Summed in the search's order, so that no wait is exactly 0 though times have fractions.
    if (before !== NO_NODE)
      waits.push(costs[node] - (costs[before] + unit.turn * QUARTER_TURNS[(node - before) & 3] + unit.road));
  }
  return { crossings: crossings.reverse(), waits: waits.reverse(), cost: costs[last] };
}
