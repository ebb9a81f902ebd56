// Where one vehicle can get to if all the others make way as well as they can.
// Without its crossing, the lot falls into branches. The others move freely within each, so only their numbers matter.
import type { RoadNetwork } from "../../world/road-network.js";
import { beside, leadsOn, NONE } from "./reach.js";

/** A depth-first tree. Each array is by crossing. */
interface Tree {
  /** From 1, in the order of discovery. A subtree has consecutive numbers. */
  readonly found: Int32Array;
  /** The least of those numbers that one road from its subtree leads to. */
  readonly lowest: Int32Array;
  readonly sizes: Int32Array;
  readonly parents: Int32Array;
}

/** The vehicle stands on `crossing`, and `count` others are in the branch of its neighbour `side`. */
type Standing = readonly [crossing: number, side: number, count: number];

/** For a vehicle, 1 by each crossing that it can reach. The zone is connected, and its roads count in both directions. */
export function reachAmong(
  { grid, roads }: RoadNetwork,
  isInZone: (crossing: number) => boolean,
  starts: readonly number[],
): (vehicle: number) => Uint8Array {
  const neighboursOf = (crossing: number): number[] =>
    [0, 1, 2, 3].flatMap((it) => (leadsOn(roads, crossing, it) ? [beside(grid, crossing, it)] : [])).filter(isInZone);
  const { found, lowest, sizes, parents } = treeOf(roads.length, starts[0], neighboursOf);
  const total = sizes[starts[0]];
  const others = starts.length - 1;
  const cutOffBy = (crossing: number): number[] =>
    neighboursOf(crossing).filter((it) => parents[it] === crossing && lowest[it] >= found[crossing]);
  /** A branch is named by the top of its subtree, or is `NONE` if it holds the rest of the tree. */
  const branchOf = (crossing: number, other: number): number =>
    cutOffBy(crossing).find((top) => found[other] >= found[top] && found[other] < found[top] + sizes[top]) ?? NONE;
  const sizeOf = (crossing: number, branch: number): number =>
    branch === NONE ? cutOffBy(crossing).reduce((rest, top) => rest - sizes[top], total - 1) : sizes[branch];

  return (vehicle) => {
    const reached = new Uint8Array(roads.length);
    const seen = new Set<number>();
    const queue: Standing[] = [];
    /** It moves into a branch that holds `count` others, who may first spread out in it as they like. */
    const move = (from: number, to: number, count: number): void => {
      const size = sizeOf(from, branchOf(from, to));
      if (count >= size) return;
      const back = branchOf(to, from);
      const beyond = total - 1 - sizeOf(to, back);
      for (let ahead = Math.max(0, count - (size - 1 - beyond)); ahead <= Math.min(count, beyond); ahead++) {
        const key = (5 * to + 1 + neighboursOf(to).indexOf(back)) * starts.length + ahead;
        if (!seen.has(key)) queue.push([to, from, others - ahead]);
        seen.add(key);
      }
    };
    const start = starts[vehicle];
    reached[start] = 1;
    for (const to of neighboursOf(start))
      move(start, to, starts.filter((it) => it !== start && branchOf(start, it) === branchOf(start, to)).length);
    for (const [crossing, side, count] of queue) {
      reached[crossing] = 1;
      const back = branchOf(crossing, side);
      for (const to of neighboursOf(crossing)) {
        const branch = branchOf(crossing, to);
        if (branch === back) {
          move(crossing, to, count);
          continue;
        }
        // Those ahead could choose their branches before it came.
        const elsewhere = total - 1 - sizeOf(crossing, back) - sizeOf(crossing, branch);
        for (let ahead = Math.max(0, others - count - elsewhere); ahead <= others - count; ahead++)
          move(crossing, to, ahead);
      }
    }
    return reached;
  };
}

function treeOf(length: number, root: number, neighboursOf: (crossing: number) => number[]): Tree {
  const found = new Int32Array(length);
  const lowest = new Int32Array(length);
  const sizes = new Int32Array(length);
  const parents = new Int32Array(length).fill(NONE);
  let count = 0;
  for (let here = root; here !== NONE; ) {
    found[here] ||= ++count;
    const neighbours = neighboursOf(here);
    const next = neighbours.find((it) => !found[it]);
    if (next !== undefined) {
      parents[next] = here;
      here = next;
      continue;
    }
    sizes[here] = count - found[here] + 1;
    lowest[here] = Math.min(found[here], ...neighbours.map((it) => (parents[it] === here ? lowest[it] : found[it])));
    here = parents[here];
  }
  return { found, lowest, sizes, parents };
}
