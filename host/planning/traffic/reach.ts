// Which crossings lead to which. Crossings are numbers here, and `exits` has a bit for each heading that leads on.
import { COLUMN_STEPS, type Grid, ROW_STEPS } from "../../world/grid.js";

export interface Ways {
  readonly grid: Grid;
  readonly exits: Uint8Array;
}

/** A zone is a strongly connected component: within it, every crossing leads to every other. */
export interface Zones {
  /** By crossing. */
  readonly zoneOf: Int32Array;
  /** By zone. */
  readonly sizes: readonly number[];
}

export const NONE = -1;

export function beside({ columns }: Grid, crossing: number, heading: number): number {
  return crossing + COLUMN_STEPS[heading] + ROW_STEPS[heading] * columns;
}

export function leadsOn(exits: Uint8Array, crossing: number, heading: number): boolean {
  return crossing >= 0 && crossing < exits.length && (exits[crossing] & (1 << heading)) !== 0;
}

/** The fewest roads from each crossing to any of `ends`, or `NONE`. */
export function roadsTo(ways: Ways, ends: readonly number[]): Int32Array {
  return spread(ways, ends, true);
}

/** The fewest roads from `start` to each crossing, or `NONE`. */
export function roadsFrom(ways: Ways, start: number): Int32Array {
  return spread(ways, [start], false);
}

function spread({ grid, exits }: Ways, sources: readonly number[], isBackward: boolean): Int32Array {
  const roads = new Int32Array(exits.length).fill(NONE);
  const queue = [...sources];
  for (const source of sources) roads[source] = 0;
  for (const here of queue) {
    for (let heading = 0; heading < 4; heading++) {
      const there = beside(grid, here, heading);
      const isJoined = isBackward ? leadsOn(exits, there, heading ^ 2) : leadsOn(exits, here, heading);
      if (!isJoined || roads[there] !== NONE) continue;
      roads[there] = roads[here] + 1;
      queue.push(there);
    }
  }
  return roads;
}

/** The same ways, less those into `crossings`. */
export function withoutEntries({ grid, exits }: Ways, crossings: readonly number[]): Ways {
  const left = exits.slice();
  for (const crossing of crossings) {
    for (let heading = 0; heading < 4; heading++) {
      const from = beside(grid, crossing, heading ^ 2);
      if (leadsOn(left, from, heading)) left[from] &= ~(1 << heading);
    }
  }
  return { grid, exits: left };
}

/** Tarjan's algorithm, with a stack of its own, as a lot may be deeper than the call stack. */
export function zonesOf({ grid, exits }: Ways): Zones {
  const zoneOf = new Int32Array(exits.length).fill(NONE);
  const found = new Int32Array(exits.length);
  const lowest = new Int32Array(exits.length);
  const tried = new Uint8Array(exits.length);
  const sizes: number[] = [];
  const open: number[] = [];
  let count = 0;
  for (let root = 0; root < exits.length; root++) {
    const path = found[root] ? [] : [root];
    while (path.length > 0) {
      const here = path[path.length - 1];
      if (!found[here]) {
        found[here] = ++count;
        lowest[here] = count;
        open.push(here);
      }
      if (tried[here] === 4) {
        path.pop();
        if (lowest[here] < found[here]) continue;
        const members = open.splice(open.lastIndexOf(here));
        for (const member of members) zoneOf[member] = sizes.length;
        sizes.push(members.length);
        continue;
      }
      const there = leadsOn(exits, here, tried[here]) ? beside(grid, here, tried[here]) : here;
      if (!found[there]) {
        path.push(there);
        continue;
      }
      if (zoneOf[there] === NONE) lowest[here] = Math.min(lowest[here], lowest[there]);
      tried[here]++;
    }
  }
  return { zoneOf, sizes };
}
