// The branches into which a zone falls when one crossing is taken. Its roads count in both directions here.
import { beside, leadsOn, NONE, type Ways } from "./reach.js";

/** It rests on a depth-first tree. A branch is named by the top of its subtree, or is `NONE` if it holds the root. */
export class Branches {
  readonly total: number;
  /** By crossing, as are the rest. */
  readonly neighbours: number[][] = [];
  /** From 1, in the order of discovery. A subtree has consecutive numbers. */
  private readonly found: Int32Array;
  private readonly sizes: Int32Array;
  /** The children from whose subtrees no road leads round it. */
  private readonly cutOff: number[][] = [];

  constructor({ grid, exits }: Ways, isInZone: (crossing: number) => boolean, root: number) {
    const found = new Int32Array(exits.length);
    const lowest = new Int32Array(exits.length);
    const parents = new Int32Array(exits.length).fill(NONE);
    this.found = found;
    this.sizes = new Int32Array(exits.length);
    let count = 0;
    for (let here = root; here !== NONE; ) {
      found[here] ||= ++count;
      this.neighbours[here] ??= [0, 1, 2, 3]
        .filter((it) => leadsOn(exits, here, it) || leadsOn(exits, beside(grid, here, it), it ^ 2))
        .map((it) => beside(grid, here, it))
        .filter(isInZone);
      const neighbours = this.neighbours[here];
      const next = neighbours.find((it) => !found[it]);
      if (next !== undefined) {
        parents[next] = here;
        here = next;
        continue;
      }
      this.sizes[here] = count - found[here] + 1;
      lowest[here] = Math.min(found[here], ...neighbours.map((it) => (parents[it] === here ? lowest[it] : found[it])));
      this.cutOff[here] = neighbours.filter((it) => parents[it] === here && lowest[it] >= found[here]);
      here = parents[here];
    }
    this.total = count;
  }

  /** The branch that holds `other` when `taken` is taken. */
  of(taken: number, other: number): number {
    const { found, sizes } = this;
    for (const top of this.cutOff[taken])
      if (found[other] >= found[top] && found[other] < found[top] + sizes[top]) return top;
    return NONE;
  }

  /** The number of crossings in that branch. */
  sizeOf(taken: number, other: number): number {
    const branch = this.of(taken, other);
    if (branch !== NONE) return this.sizes[branch];
    return this.cutOff[taken].reduce((rest, top) => rest - this.sizes[top], this.total - 1);
  }
}
