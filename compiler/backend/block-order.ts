// Block layout: an order of a task's blocks, its cost, and the instructions that it gives.

import { bytesIn, type Code, type CodeBlock, type CodeTerminator, END, type Line } from "./code.js";
import { chainBlocks } from "./fall-through.js";
import { cheapest, costOfJump, reachableFrom, resolve } from "./flow.js";
import { commonLocations, type Locations } from "./location-lists.js";
import { backwardBranchBytes } from "./trampolines.js";

export class BlockOrder {
  /** The bytes, and the worth of the time that the jumps take. */
  readonly cost: number = 0;
  private readonly order: readonly CodeBlock[];

  constructor(entry: CodeBlock, arrange: (byRank: readonly CodeBlock[]) => readonly CodeBlock[] = chainBlocks) {
    const start: CodeBlock = { codes: [], terminators: [{ other: entry, weight: 0 }], weight: 0, rank: -1 };
    const blocks = [start, ...reachableFrom(entry)].sort((a, b) => a.rank - b.rank);
    this.order = arrange(blocks);

    const ranks = new Map(this.order.map((block, rank) => [block, rank]));
    for (const [rank, block] of this.order.entries()) {
      const { terminator, jumps } = this.terminatorAt(rank);
      const goesBack = terminator?.taken && (ranks.get(resolve(terminator.taken)) ?? Number.POSITIVE_INFINITY) <= rank;
      this.cost +=
        bytesIn(block.codes) +
        (terminator?.code ? bytesIn([terminator.code]) : 0) +
        (goesBack && terminator.code ? backwardBranchBytes(terminator.code, block.codes.at(-1)) : 0);
      if (terminator && jumps) this.cost += costOfJump(terminator);
    }
  }

  lines(): Line[] {
    const parts = this.order.map((block, rank): [Code, CodeBlock | undefined, number][] => {
      const { terminator, jumps } = this.terminatorAt(rank);
      const part = block.codes.map((code): [Code, undefined, number] => [code, undefined, block.weight]);
      if (!terminator) return part;
      const { code, taken, other, weight } = terminator;
      const jump = jumpAfter(code ?? block.codes.at(-1), resolve(other));
      const branches: [Code, CodeBlock | undefined, number][] = code ? [[code, taken, block.weight]] : [];
      if (jumps) branches.push([jump, other, weight]);
      return [...part, ...branches];
    });
    const starts = new Map<CodeBlock, number>();
    let count = 0;
    for (const [rank, part] of parts.entries()) {
      starts.set(this.order[rank], count);
      count += part.length;
    }
    return parts
      .flat()
      .map(([code, target, weight]) => ({ weight, to: target && (starts.get(resolve(target)) ?? count), ...code }));
  }

  private terminatorAt(rank: number): { readonly terminator: CodeTerminator | undefined; readonly jumps: boolean } {
    const block = this.order[rank];
    const falling = block.terminators.find(({ other }) => resolve(other) === (this.order[rank + 1] ?? END));
    return { terminator: falling ?? cheapest(block), jumps: !falling };
  }
}

/** A jump belongs to the line that it ends, and the variables are already as its target finds them. */
function jumpAfter(last: Code | undefined, target: CodeBlock): Code {
  const { origin, otherOrigins, names, locations: before } = last ?? target.codes.at(0) ?? {};
  const next = target.codes.at(0) ?? target.terminators.at(0)?.code;
  const changesNothing = last !== undefined && last.target === undefined && last.op !== "setSource";
  const locations = (): Locations | undefined =>
    changesNothing ? before?.() : commonLocations([before?.(), next?.locations?.()]);
  return { op: "jump", literals: [], values: [], origin, otherOrigins, names, locations };
}

/** Chaining is greedy, and ignores the cost of backward branches. The program's own order is sometimes better. */
export function bestBlockOrder(entry: CodeBlock): BlockOrder {
  const chained = new BlockOrder(entry);
  const structured = new BlockOrder(entry, (byRank) => byRank);
  return structured.cost <= chained.cost ? structured : chained;
}
