// Jumps straight to where a jump leads, and joins and drops blocks.
import { holds } from "../ir/fold.js";
import { blocksInOrder, predecessorsIn } from "../ir/graph.js";
import { type Block, type Exit, goto, isStable, redirect, type TaskCode } from "../ir/ir.js";

export function simplifyFlow(task: TaskCode): void {
  // Backward, so that a long chain of empty blocks is walked once.
  for (const block of task.blocks.toReversed()) block.exit = decided(redirect(block.exit, destination));
  task.blocks = blocksInOrder(task);
  joinChains(task);
}

function destination(start: Block): Block {
  const seen = new Set<Block>();
  let block = start;
  while (block.statements.length === 0 && block.exit.kind === "goto" && !seen.has(block)) {
    seen.add(block);
    block = block.exit.target;
  }
  return block;
}

function decided(exit: Exit): Exit {
  if (exit.kind !== "branch") return exit;
  const { operands, relation, ifTrue, ifFalse, origin } = exit;
  const [left, right] = operands;
  if (left.kind === "constant" && right.kind === "constant")
    return goto(holds(relation, left.value, right.value) ? ifTrue : ifFalse, origin);
  return ifTrue === ifFalse && operands.every(isStable) ? goto(ifTrue, origin) : exit;
}

function joinChains(task: TaskCode): void {
  const predecessors = predecessorsIn(task);
  const hasOneWayIn = (block: Block): boolean => block !== task.blocks[0] && predecessors.get(block)?.length === 1;
  const absorbed = new Set<Block>();
  for (const block of task.blocks) {
    while (!absorbed.has(block) && block.exit.kind === "goto" && hasOneWayIn(block.exit.target)) {
      const { target } = block.exit;
      for (const statement of target.statements) block.statements.push(statement);
      block.exit = target.exit;
      absorbed.add(target);
    }
  }
  task.blocks = task.blocks.filter((block) => !absorbed.has(block));
}
