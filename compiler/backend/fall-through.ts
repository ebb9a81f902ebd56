// Chains blocks by fall-through so that the costliest jumps are not needed. A test takes a round whether or not it
// branches, so only fall-through matters. This is a greedy matching of blocks to successors that must form no cycle.
import { type CodeBlock, END } from "./code.js";
import { cheapest, costOfJump, resolve } from "./flow.js";

const fallThroughsOf = ({ terminators }: CodeBlock): CodeBlock[] => terminators.map(({ other }) => resolve(other));

/** In whole bytes, so that a difference too small to matter does not scatter the blocks. */
function savingOf(block: CodeBlock): number {
  const terminator = cheapest(block);
  return terminator ? Math.floor(costOfJump(terminator)) : 0;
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

  /** Links the block to a successor, taking one from another block if that has an alternative (an augmenting path). */
  fallThrough(block: CodeBlock, tried: Set<CodeBlock>): boolean {
    const penalty = (candidate: CodeBlock): number =>
      2 * Number(this.previous.has(candidate)) + Number(candidate.rank <= block.rank);
    for (const candidate of fallThroughsOf(block).sort((a, b) => penalty(a) - penalty(b) || a.rank - b.rank)) {
      if (tried.has(candidate)) continue;
      tried.add(candidate);
      const holder = this.previous.get(candidate);
      if (holder) this.next.delete(holder);
      if (!this.leadsTo(candidate, block)) {
        this.link(block, candidate);
        if (!holder || this.fallThrough(holder, tried)) return true;
        this.next.delete(block);
      }
      if (holder) this.link(holder, candidate);
    }
    return false;
  }

  /** A loop's cycle has to be cut somewhere. This moves the cut from after `last` to where the loop is entered. */
  rotate(last: CodeBlock, unlinked: readonly CodeBlock[]): void {
    if (this.next.has(last)) return;
    const head = this.headOf(last);
    if (!fallThroughsOf(last).includes(head)) return;
    const cycle = new Set(this.chainFrom(head));
    for (const outsider of unlinked) {
      const entrance =
        !this.next.has(outsider) && outsider !== last && fallThroughsOf(outsider).find((it) => cycle.has(it));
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
    let ahead: CodeBlock | undefined = from;
    let behind: CodeBlock | undefined = to;
    while (ahead && behind && ahead !== to && behind !== from) {
      ahead = this.next.get(ahead);
      behind = this.previous.get(behind);
    }
    return ahead === to || behind === from;
  }
}
