// Decides the branches that can be decided, jumps straight to where a jump leads, and joins and drops blocks.
import { holds } from "../ir/fold.js";
import {
  assignsTo,
  type Block,
  type Branch,
  goto,
  isPrivate,
  isStable,
  type Operand,
  successors,
  type TaskCode,
} from "../ir/ir.js";

export function simplifyFlow(task: TaskCode): void {
  // Backward, so that a long chain of empty blocks is walked once.
  for (const block of task.blocks.toReversed()) shortenExit(block);
  dropUnreachable(task);
  joinChains(task);
}

function shortenExit(block: Block): void {
  const { exit } = block;
  if (exit.kind === "branch") {
    const [ifTrue, ifFalse] = [destination(block, exit.ifTrue), destination(block, exit.ifFalse)];
    const shortened = { ...exit, ifTrue, ifFalse };
    const decided = ifTrue === ifFalse && exit.operands.every(isStable) ? ifTrue : decide(block, shortened);
    block.exit = decided ? goto(decided, exit.origin) : shortened;
  } else if (exit.kind === "goto") {
    const target = destination(block, exit.target);
    block.exit =
      target.statements.length === 0 && target.exit.kind === "stop" ? target.exit : goto(target, exit.origin);
  }
}

/** Where a jump from the end of `from` ends up, past empty blocks whose exits are known by then. */
function destination(from: Block, start: Block): Block {
  const seen = new Set<Block>();
  let block = start;
  while (block.statements.length === 0 && !seen.has(block)) {
    seen.add(block);
    const { exit } = block;
    const next = exit.kind === "branch" ? decide(from, exit) : exit.kind === "goto" ? exit.target : undefined;
    if (!next) break;
    block = next;
  }
  return block;
}

function decide(from: Block, { operands, relation, ifTrue, ifFalse }: Branch): Block | undefined {
  const [left, right] = operands.map((operand) => valueAtEnd(from, operand));
  if (left === undefined || right === undefined) return undefined;
  return holds(relation, left, right) ? ifTrue : ifFalse;
}

function valueAtEnd(block: Block, operand: Operand): number | undefined {
  if (operand.kind === "constant") return operand.value;
  if (operand.kind === "reading" || !isPrivate(operand.variable)) return undefined;
  const last = block.statements.findLast((it) => assignsTo(it, operand.variable));
  return last?.kind === "assign" && last.op === "set" && last.operands[0].kind === "constant"
    ? last.operands[0].value
    : undefined;
}

function dropUnreachable(task: TaskCode): void {
  const reached = new Set([task.blocks[0]]);
  for (const block of reached) for (const next of successors(block.exit)) reached.add(next);
  task.blocks = task.blocks.filter((block) => reached.has(block));
}

function joinChains(task: TaskCode): void {
  const entries = new Map<Block, number>([[task.blocks[0], 1]]);
  for (const next of task.blocks.flatMap(({ exit }) => successors(exit)))
    entries.set(next, (entries.get(next) ?? 0) + 1);
  const absorbed = new Set<Block>();
  for (const block of task.blocks) {
    while (!absorbed.has(block) && block.exit.kind === "goto" && entries.get(block.exit.target) === 1) {
      const { target } = block.exit;
      for (const statement of target.statements) block.statements.push(statement);
      block.exit = target.exit;
      absorbed.add(target);
    }
  }
  task.blocks = task.blocks.filter((block) => !absorbed.has(block));
}
