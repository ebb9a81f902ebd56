// A task's blocks in a row: what that costs, and the lines that it gives.

import { chainBlocks } from "./chains.js";
import { bytesIn, type Code, type CodeBlock, END, type Ending, type Line } from "./code.js";
import { cheapest, costOfJump, reachableFrom, resolve } from "./flow.js";
import { bytesToGoBack } from "./trampolines.js";
import { commonHoldings, type Holdings } from "./whereabouts.js";

export class BlockOrder {
  /** The bytes, and the worth of the time that the jumps take. */
  readonly cost: number = 0;
  private readonly order: readonly CodeBlock[];

  constructor(entry: CodeBlock, arrange: (byRank: readonly CodeBlock[]) => readonly CodeBlock[] = chainBlocks) {
    const start: CodeBlock = { codes: [], endings: [{ other: entry, price: 0 }], price: 0, rank: -1 };
    const blocks = [start, ...reachableFrom(entry)].sort((a, b) => a.rank - b.rank);
    this.order = arrange(blocks);

    const ranks = new Map(this.order.map((block, rank) => [block, rank]));
    for (const [rank, block] of this.order.entries()) {
      const { ending, jumps } = this.endingAt(rank);
      const goesBack = ending?.taken && (ranks.get(resolve(ending.taken)) ?? Number.POSITIVE_INFINITY) <= rank;
      this.cost +=
        bytesIn(block.codes) +
        (ending?.code ? bytesIn([ending.code]) : 0) +
        (goesBack && ending.code ? bytesToGoBack(ending.code, block.codes.at(-1)) : 0);
      if (ending && jumps) this.cost += costOfJump(ending);
    }
  }

  lines(): Line[] {
    const parts = this.order.map((block, rank): [Code, CodeBlock | undefined, number][] => {
      const { ending, jumps } = this.endingAt(rank);
      const part = block.codes.map((code): [Code, undefined, number] => [code, undefined, block.price]);
      if (!ending) return part;
      const { code, taken, other, price } = ending;
      const jump = jumpAfter(code ?? block.codes.at(-1), resolve(other));
      const branches: [Code, CodeBlock | undefined, number][] = code ? [[code, taken, block.price]] : [];
      if (jumps) branches.push([jump, other, price]);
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
      .map(([code, target, price]) => ({ ...code, price, to: target && (starts.get(resolve(target)) ?? count) }));
  }

  private endingAt(rank: number): { readonly ending: Ending | undefined; readonly jumps: boolean } {
    const block = this.order[rank];
    const falling = block.endings.find(({ other }) => resolve(other) === (this.order[rank + 1] ?? END));
    return { ending: falling ?? cheapest(block), jumps: !falling };
  }
}

/** A jump belongs to the line that it ends, and the variables are already as its target finds them. */
function jumpAfter(last: Code | undefined, target: CodeBlock): Code {
  const { origin, otherOrigins, names, holdings: before } = last ?? target.codes.at(0) ?? {};
  const next = target.codes.at(0) ?? target.endings.at(0)?.code;
  const changesNothing = last !== undefined && last.target === undefined && last.op !== "setSource";
  const holdings = (): Holdings | undefined =>
    changesNothing ? before?.() : commonHoldings([before?.(), next?.holdings?.()]);
  return { op: "jump", literals: [], values: [], origin, otherOrigins, names, holdings };
}

/** Chaining is greedy, and blind to which way a branch goes. The program's own order is sometimes better. */
export function bestBlockOrder(entry: CodeBlock): BlockOrder {
  const [chained, structured] = [new BlockOrder(entry), new BlockOrder(entry, (byRank) => byRank)];
  return structured.cost <= chained.cost ? structured : chained;
}
