// The control-flow graph of machine blocks.

import { flowOrder } from "../../common/graph-loops.js";
import { JUMP_BYTES } from "../ir/cost-model.js";
import { type CodeBlock, type CodeTerminator, END } from "./code.js";

const onlyJumps = ({ codes, terminators }: CodeBlock): boolean =>
  codes.length === 0 && terminators.length === 1 && !terminators[0].code;

/** Follows an edge past the blocks that only jump. */
export function resolve(start: CodeBlock): CodeBlock {
  if (!onlyJumps(start)) return start;
  const seen = new Set<CodeBlock>();
  let block = start;
  while (onlyJumps(block) && !seen.has(block)) {
    seen.add(block);
    block = block.terminators[0].other;
  }
  return block;
}

export function reachableFrom(entry: CodeBlock): CodeBlock[] {
  const next = ({ terminators: [terminator] }: CodeBlock): CodeBlock[] =>
    terminator ? [terminator.other, ...(terminator.taken ? [terminator.taken] : [])].map(resolve) : [];
  return flowOrder(resolve(entry), next).filter((block) => block !== END);
}

/** Time no longer counts at a task's end. */
export const costOfJump = ({ other, weight }: CodeTerminator): number =>
  JUMP_BYTES + (resolve(other) === END ? 0 : weight);

export function cheapest({ terminators }: CodeBlock): CodeTerminator | undefined {
  let best: CodeTerminator | undefined;
  for (const terminator of terminators) if (!best || costOfJump(terminator) < costOfJump(best)) best = terminator;
  return best;
}
