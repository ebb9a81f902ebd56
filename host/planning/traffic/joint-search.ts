// Gets one vehicle through a jam, by a search over where all of them stand. One moves at a time, and time plays no part.
import { Frontier } from "../frontier.js";
import type { Goal, Mover } from "./movers.js";
import { beside, leadsOn, NONE, roadsTo } from "./reach.js";
import type { Effort } from "./safe-intervals.js";

export interface Move {
  readonly vehicle: number;
  readonly heading: number;
}

interface Layout {
  /** By vehicle. */
  readonly crossings: readonly number[];
  readonly moves: number;
  readonly move?: Move;
  readonly previous?: Layout;
}

/** How much more the moves to come count than those made. A short answer matters less than a quick one. */
const GREED = 3;

/** The moves that take `leader` to its goal. None if there are none, or once the effort has reached `limit`. */
export function movesThrough(
  movers: readonly Mover[],
  crossings: readonly number[],
  leader: Mover,
  goal: Goal,
  effort: Effort,
  limit: number,
): Move[] | undefined {
  const { grid } = leader;
  if (goal.roadsToGo[crossings[leader.index]] === NONE) return undefined;
  const inTheWay = depthsAlong(leader, goal, crossings[leader.index]);
  const rankOf = (layout: Layout): number => {
    let toGo = 0;
    for (const [vehicle, crossing] of layout.crossings.entries())
      toGo += vehicle === leader.index ? goal.roadsToGo[crossing] : 2 * (inTheWay.get(crossing) ?? 0);
    return layout.moves + GREED * toGo;
  };
  // It makes no difference which of the others stands where.
  const keyOf = (at: readonly number[]): string => `${at[leader.index]}:${at.toSorted((a, b) => a - b)}`;
  const involvedIn = (at: readonly number[]): Iterable<number> => {
    const involved = new Set([leader.index]);
    for (const [vehicle, crossing] of at.entries()) if (inTheWay.has(crossing)) involved.add(vehicle);
    for (const vehicle of involved) {
      for (let heading = 0; heading < 4; heading++) {
        if (!leadsOn(movers[vehicle].exits, at[vehicle], heading)) continue;
        const next = at.indexOf(beside(grid, at[vehicle], heading));
        if (next >= 0) involved.add(next);
      }
    }
    return involved;
  };

  const search = (mayMove: (at: readonly number[]) => Iterable<number>): Move[] | undefined => {
    const layouts: Layout[] = [{ crossings, moves: 0 }];
    const seen = new Set([keyOf(crossings)]);
    const frontier = new Frontier();
    for (let index = 0; index >= 0 && effort.spent < limit; index = frontier.pop()) {
      const previous = layouts[index];
      const at = previous.crossings;
      if (at[leader.index] === goal.crossing) return movesTo(previous);
      for (const vehicle of mayMove(at)) {
        for (let heading = 0; heading < 4; heading++) {
          const there = beside(grid, at[vehicle], heading);
          if (!leadsOn(movers[vehicle].exits, at[vehicle], heading) || at.includes(there)) continue;
          if (vehicle === leader.index && goal.roadsToGo[there] === NONE) continue;
          effort.spent += at.length / 2;
          const next = at.with(vehicle, there);
          const key = keyOf(next);
          if (seen.has(key)) continue;
          seen.add(key);
          const layout: Layout = { crossings: next, moves: previous.moves + 1, move: { vehicle, heading }, previous };
          frontier.push(layouts.push(layout) - 1, rankOf(layout));
        }
      }
    }
    return undefined;
  };
  // Bystanders multiply the layouts, so they move only if nothing else will do.
  return search(involvedIn) ?? search((at) => at.keys());
}

/** For each crossing of the leader's shortest way, the roads that another vehicle must drive to get off that way. */
function depthsAlong(leader: Mover, { roadsToGo }: Goal, start: number): Map<number, number> {
  const { grid, exits } = leader;
  const way = new Set([start]);
  const sides: number[] = [];
  for (const here of way) {
    const onward = [0, 1, 2, 3].filter((it) => leadsOn(exits, here, it)).map((it) => beside(grid, here, it));
    const next = onward.find((there) => roadsToGo[here] > 0 && roadsToGo[there] === roadsToGo[here] - 1);
    if (next !== undefined) way.add(next);
    sides.push(...onward);
  }
  // It may be that the only way off is behind the leader, or that there is none.
  const exitsOff = sides.filter((side) => !way.has(side));
  const depths = roadsTo(leader, exitsOff);
  return new Map([...way].map((crossing) => [crossing, Math.max(1, depths[crossing])]));
}

function movesTo(last: Layout): Move[] {
  const moves: Move[] = [];
  for (let layout: Layout | undefined = last; layout?.move; layout = layout.previous) moves.push(layout.move);
  return moves.reverse();
}
