// Simplifies the control-flow graph: skips empty blocks, drops unreachable ones and merges straight runs.

import { constantOf, copiedBy, variableOf } from "../ir/def-use.js";
import { holds } from "../ir/fold.js";
import { blocksInOrder, hasSoleEdge, predecessorsIn } from "../ir/graph.js";
import { type Block, goto, redirect, type Statement, type TaskCode, type Terminator } from "../ir/ir.js";
import { isPrivate, isStable } from "../ir/purity.js";
import { areIdentical, changeEach, updateBlock } from "../ir/rewrite.js";

export function simplifyFlow(task: TaskCode): boolean {
  const { blocks } = task;
  // Backward, so that a long chain of empty blocks is walked once.
  const isRedirected = changeEach(blocks.toReversed(), (block) => {
    const exit = redirect(block.exit, (next) => destination(block, next));
    return updateBlock(block, block.statements, decided(exit));
  });
  task.blocks = [...blocksInOrder(task)];
  joinChains(task);
  return isRedirected || !areIdentical(task.blocks, blocks);
}

/** Follows an edge past empty blocks, and past the test of a `true` or `false` that an inlined call has just given. */
function destination(from: Block, start: Block): Block {
  if (start.statements.length > 0) return start;
  const seen = new Set<Block>();
  let block = start;
  while (block.statements.length === 0 && !seen.has(block)) {
    seen.add(block);
    const next = block.exit.kind === "goto" ? block.exit.target : successorAfter(from.statements.at(-1), block.exit);
    if (!next) break;
    block = next;
  }
  return block;
}

function successorAfter(last: Statement | undefined, exit: Terminator): Block | undefined {
  if (exit.kind !== "branch" || last?.kind !== "assign") return undefined;
  if (last.target !== variableOf(exit.operands[0]) || last.target.name || !isPrivate(last.target)) return undefined;
  const value = constantOf(copiedBy(last));
  const limit = constantOf(exit.operands[1]);
  if (value === undefined || limit === undefined) return undefined;
  return holds(exit.relation, value, limit) ? exit.ifTrue : exit.ifFalse;
}

function decided(exit: Terminator): Terminator {
  if (exit.kind !== "branch") return exit;
  const { operands, relation, ifTrue, ifFalse, origin } = exit;
  const [left, right] = operands;
  if (left.kind === "constant" && right.kind === "constant")
    return goto(holds(relation, left.value, right.value) ? ifTrue : ifFalse, origin);
  return ifTrue === ifFalse && operands.every(isStable) ? goto(ifTrue, origin) : exit;
}

function joinChains(task: TaskCode): void {
  const predecessors = predecessorsIn(task);
  const absorbed = new Set<Block>();
  for (const block of task.blocks) {
    while (!absorbed.has(block) && block.exit.kind === "goto" && hasSoleEdge(task, predecessors, block.exit.target)) {
      const { target } = block.exit;
      for (const statement of target.statements) block.statements.push(statement);
      block.exit = target.exit;
      absorbed.add(target);
    }
  }
  task.blocks = task.blocks.filter((block) => !absorbed.has(block));
}
