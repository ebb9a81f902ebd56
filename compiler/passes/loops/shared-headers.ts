import { type BlockLoop, loopsOf, nextBlocks, predecessorsIn } from "../../ir/graph.js";
import { type Block, goto, redirect, type TaskCode } from "../../ir/ir.js";
import { isPure, isStable } from "../../ir/purity.js";
import { changeEach } from "../../ir/rewrite.js";

/** A counted loop whose body begins with a wait shares its header with that, and the two look like one loop. */
export function separateHeaders(task: TaskCode): boolean {
  const predecessors = predecessorsIn(task);
  return changeEach(loopsOf(task), (loop) => {
    const { header, nodes } = loop;
    const entering = predecessors.get(header) ?? [];
    const latches = entering.filter((block) => nodes.has(block));
    const counting = latches.filter((latch) => mayCount(latch, loop));
    if (latches.length < 2 || counting.length !== 1) return false;
    const outer: Block = { statements: [], exit: goto(header, counting[0].exit.origin) };
    for (const block of [...counting, ...entering.filter((it) => !nodes.has(it))])
      block.exit = redirect(block.exit, (next) => (next === header ? outer : next));
    task.blocks.splice(task.blocks.indexOf(header), 0, outer);
    return true;
  });
}

function mayCount(latch: Block, { nodes }: BlockLoop): boolean {
  const leaves = nextBlocks(latch).some((next) => !nodes.has(next));
  return leaves && latch.exit.operands.every(isStable) && latch.statements.some(isPure);
}
