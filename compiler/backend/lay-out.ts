// Orders a task's blocks so that the jumps that cost most are not needed.
import { JUMP_BYTES } from "../ir/cost.js";
import { flowOrder } from "../ir/loops.js";
import { bytesIn, type Code, type CodeBlock, END, type Ending, type Line } from "./code.js";

/** Past blocks that only lead on. */
export function resolve(start: CodeBlock): CodeBlock {
  const seen = new Set<CodeBlock>();
  let block = start;
  while (block.codes.length === 0 && block.endings.length === 1 && !block.endings[0].code && !seen.has(block)) {
    seen.add(block);
    block = block.endings[0].other;
  }
  return block;
}

export function reachableFrom(entry: CodeBlock): CodeBlock[] {
  const next = ({ endings: [ending] }: CodeBlock): CodeBlock[] =>
    ending ? [ending.other, ...(ending.taken ? [ending.taken] : [])].map(resolve) : [];
  return flowOrder(resolve(entry), next).filter((block) => block !== END);
}

/** Time no longer counts at a task's end. */
const costOfJump = ({ other, price }: Ending): number => JUMP_BYTES + (resolve(other) === END ? 0 : price);
const cheapest = ({ endings }: CodeBlock): Ending | undefined =>
  endings.toSorted((a, b) => costOfJump(a) - costOfJump(b)).at(0);

export class Layout {
  /** The bytes, and the worth of the time that the jumps take. */
  readonly cost: number = 0;
  private readonly order: readonly CodeBlock[];
  private readonly next = new Map<CodeBlock, CodeBlock>();
  private readonly previous = new Map<CodeBlock, CodeBlock>();

  constructor(entry: CodeBlock) {
    const start: CodeBlock = { codes: [], endings: [{ other: entry, price: 0 }], price: 0 };
    const blocks = [start, ...reachableFrom(entry)];
    const savings = new Map(blocks.map((block) => [block, Math.min(...block.endings.map(costOfJump))]));
    for (const block of blocks
      .filter(({ endings }) => endings.length > 0)
      .sort((a, b) => (savings.get(b) ?? 0) - (savings.get(a) ?? 0))) {
      this.fallThrough(block, new Set());
    }
    this.order = this.chain(blocks);

    const ranks = new Map(this.order.map((block, rank) => [block, rank]));
    for (const [rank, block] of this.order.entries()) {
      const { ending, jumps } = this.endingAt(rank);
      const goesBack = ending?.taken && (ranks.get(resolve(ending.taken)) ?? Number.POSITIVE_INFINITY) <= rank;
      this.cost += bytesIn(block.codes) + (ending?.code ? bytesIn([ending.code]) : 0) + Number(goesBack ?? false);
      if (ending && jumps) this.cost += costOfJump(ending);
    }
  }

  lines(): Line[] {
    const parts = this.order.map((block, rank): [Code, CodeBlock | undefined, number][] => {
      const { ending, jumps } = this.endingAt(rank);
      const part = block.codes.map((code): [Code, undefined, number] => [code, undefined, block.price]);
      if (!ending) return part;
      const { code, taken, other, price } = ending;
      const { origin, names } = code ?? block.codes.at(-1) ?? resolve(other).codes.at(0) ?? {};
      const jump: Code = { op: "jump", literals: [], values: [], origin, names };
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

  /** Finds the block a successor to lie next, taking one from another block that can find itself a different one. */
  private fallThrough(block: CodeBlock, tried: Set<CodeBlock>): boolean {
    const wishes = block.endings.map(({ other }) => resolve(other));
    for (const wish of wishes.sort((a, b) => Number(this.previous.has(a)) - Number(this.previous.has(b)))) {
      if (tried.has(wish)) continue;
      tried.add(wish);
      const holder = this.previous.get(wish);
      if (holder) this.next.delete(holder);
      if (!this.leadsTo(wish, block)) {
        this.link(block, wish);
        if (!holder || this.fallThrough(holder, tried)) return true;
        this.next.delete(block);
      }
      if (holder) this.link(holder, wish);
    }
    return false;
  }

  private link(block: CodeBlock, next: CodeBlock): void {
    this.next.set(block, next);
    this.previous.set(next, block);
  }

  private leadsTo(from: CodeBlock, to: CodeBlock): boolean {
    let block: CodeBlock | undefined = from;
    while (block && block !== to) block = this.next.get(block);
    return block === to;
  }

  /** The chains of blocks that fall into each other, in the order of flow, since a test reaches further forward. */
  private chain(blocks: readonly CodeBlock[]): CodeBlock[] {
    const chains = new Set<CodeBlock[]>();
    const placed = new Set<CodeBlock>();
    for (const member of blocks) {
      if (placed.has(member)) continue;
      let head = member;
      for (let earlier = this.previous.get(head); earlier; earlier = this.previous.get(head)) head = earlier;
      const chain: CodeBlock[] = [];
      for (let block: CodeBlock | undefined = head; block; block = this.next.get(block)) chain.push(block);
      for (const block of chain) placed.add(block);
      chains.add(chain);
    }
    const [first, ...others] = chains;
    const ends = (chain: readonly CodeBlock[]): number => Number(chain.at(-1) === END);
    return [first, ...others.sort((a, b) => ends(a) - ends(b))].flat().filter((block) => block !== END);
  }
}
