// Orders blocks so that the jumps that cost most are not needed. A test takes a round whichever way it goes, so all
// that matters is which block falls into which: a matching, made greedily, that must not close a ring.
import { type CodeBlock, END } from "./code.js";
import { cheapest, costOfJump, resolve } from "./flow.js";

const wishesOf = ({ endings }: CodeBlock): CodeBlock[] => endings.map(({ other }) => resolve(other));

/** In whole bytes, so that a difference too small to matter does not scatter the blocks. */
function savingOf(block: CodeBlock): number {
  const ending = cheapest(block);
  return ending ? Math.floor(costOfJump(ending)) : 0;
}

/** The blocks come by rank, and the first stays first. */
export function chainBlocks(blocks: readonly CodeBlock[]): CodeBlock[] {
  const links = new Links();
  // Among equals the later block goes first. An else then falls into what follows, and a function stays in one piece.
  const claims = blocks.map((block) => ({ block, saving: savingOf(block) })).reverse();
  const unlinked = claims
    .sort((a, b) => b.saving - a.saving)
    .flatMap(({ block }) => (links.fallThrough(block, new Set()) ? [] : [block]));
  for (const block of unlinked) links.rotate(block, unlinked);

  const chains: CodeBlock[][] = [];
  const placed = new Set<CodeBlock>();
  for (const block of blocks) {
    if (placed.has(block)) continue;
    chains.push(links.chainFrom(links.headOf(block)));
    for (const member of chains[chains.length - 1]) placed.add(member);
  }
  const [first, ...others] = chains;
  const ends = (chain: readonly CodeBlock[]): number => Number(chain.at(-1) === END);
  return [first, ...others.sort((a, b) => ends(a) - ends(b))].flat().filter((block) => block !== END);
}

class Links {
  private readonly next = new Map<CodeBlock, CodeBlock>();
  private readonly previous = new Map<CodeBlock, CodeBlock>();

  /** Finds the block a successor to lie next, taking one from another block that can find itself a different one. */
  fallThrough(block: CodeBlock, tried: Set<CodeBlock>): boolean {
    const reluctance = (wish: CodeBlock): number =>
      2 * Number(this.previous.has(wish)) + Number(wish.rank <= block.rank);
    for (const wish of wishesOf(block).sort((a, b) => reluctance(a) - reluctance(b) || a.rank - b.rank)) {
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

  /** A loop's ring has to be cut somewhere. This moves the cut from after `last` to where the loop is entered. */
  rotate(last: CodeBlock, unlinked: readonly CodeBlock[]): void {
    if (this.next.has(last)) return;
    const head = this.headOf(last);
    if (!wishesOf(last).includes(head)) return;
    const ring = new Set(this.chainFrom(head));
    for (const outsider of unlinked) {
      const entrance = !this.next.has(outsider) && outsider !== last && wishesOf(outsider).find((it) => ring.has(it));
      const holder = entrance && this.previous.get(entrance);
      if (!entrance || !holder || savingOf(last) + savingOf(outsider) <= savingOf(holder)) continue;
      this.next.delete(holder);
      this.link(outsider, entrance);
      this.link(last, head);
      this.fallThrough(holder, new Set());
      return;
    }
  }

  headOf(member: CodeBlock): CodeBlock {
    let head = member;
    for (let earlier = this.previous.get(head); earlier; earlier = this.previous.get(head)) head = earlier;
    return head;
  }

  chainFrom(head: CodeBlock): CodeBlock[] {
    const chain: CodeBlock[] = [];
    for (let block: CodeBlock | undefined = head; block; block = this.next.get(block)) chain.push(block);
    return chain;
  }

  private link(block: CodeBlock, next: CodeBlock): void {
    this.next.set(block, next);
    this.previous.set(next, block);
  }

  /** `to` ends its chain. Walking from both ends at once takes only as long as the shorter chain. */
  private leadsTo(from: CodeBlock, to: CodeBlock): boolean {
    let [ahead, behind]: (CodeBlock | undefined)[] = [from, to];
    while (ahead && behind && ahead !== to && behind !== from)
      [ahead, behind] = [this.next.get(ahead), this.previous.get(behind)];
    return ahead === to || behind === from;
  }
}
