// Where one vehicle can get to if all the others make way as well as they can. The answer is exact.
// The others move freely within each branch beside it, so only their numbers there matter.
import type { Branches } from "./branches.js";

/** A move of the one vehicle. */
export interface Step {
  readonly from: number;
  readonly to: number;
  /** The others in the branch that it enters. */
  readonly within: number;
  /** Those of them that it then cuts off from `from`. */
  readonly beyond: number;
  readonly previous?: Step;
}

/** Every step that it can come to make, after the fewest before it. */
export function* stepsAmong(branches: Branches, start: number, others: readonly number[]): Generator<Step> {
  const { neighbours, total } = branches;
  const seen = new Set<number>();
  const steps: Step[] = [];
  const enter = (from: number, to: number, within: number, previous?: Step): void => {
    const room = branches.sizeOf(from, to) - 1;
    const roomBeyond = total - 1 - branches.sizeOf(to, from);
    const side = 1 + neighbours[to].indexOf(branches.of(to, from));
    for (let beyond = Math.max(0, within - room + roomBeyond); beyond <= Math.min(within, roomBeyond); beyond++) {
      const key = (5 * to + side) * (others.length + 1) + beyond;
      if (!seen.has(key)) steps.push({ from, to, within, beyond, previous });
      seen.add(key);
    }
  };

  for (const to of neighbours[start])
    enter(start, to, others.filter((it) => branches.of(start, it) === branches.of(start, to)).length);
  for (const step of steps) {
    yield step;
    const { from, to: here, beyond } = step;
    for (const to of neighbours[here]) {
      if (branches.of(here, to) === branches.of(here, from)) {
        enter(here, to, others.length - beyond, step);
        continue;
      }
      // Those beyond could choose their branches before it came.
      const elsewhere = total - 1 - branches.sizeOf(here, from) - branches.sizeOf(here, to);
      for (let within = Math.max(0, beyond - elsewhere); within <= beyond; within++) enter(here, to, within, step);
    }
  }
}
