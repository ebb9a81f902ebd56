// How blocks of instructions lead to each other.

import { flowOrder } from "../../common/graph-loops.js";
import { JUMP_BYTES } from "../ir/cost.js";
import { type CodeBlock, END, type Ending } from "./code.js";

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
export const costOfJump = ({ other, price }: Ending): number => JUMP_BYTES + (resolve(other) === END ? 0 : price);
export const cheapest = ({ endings }: CodeBlock): Ending | undefined =>
  endings.toSorted((a, b) => costOfJump(a) - costOfJump(b)).at(0);
