// A task's blocks as a graph.
import {
  type Block,
  goto,
  redirect,
  type Step,
  stepsOf,
  successors,
  type TaskCode,
  type Variable,
  writesOf,
} from "./ir.js";
import { findLoops, flowOrder, innermostLoops, type Loop, predecessorsOf } from "./loops.js";

export type BlockLoop = Loop<Block>;
export type Predecessors = ReadonlyMap<Block, readonly Block[]>;

export const nextBlocks = (block: Block): readonly Block[] => successors(block.exit);
export const blocksInOrder = ({ blocks }: TaskCode): Block[] => flowOrder(blocks[0], nextBlocks);
export const loopsOf = ({ blocks }: TaskCode): BlockLoop[] => findLoops(blocks[0], nextBlocks);
/** A block is listed once for each of its edges. */
export const predecessorsIn = ({ blocks }: TaskCode): Predecessors => predecessorsOf(blocks, nextBlocks);
export const stepsIn = ({ nodes }: BlockLoop): Step[] => stepsOf({ blocks: [...nodes] });
export const writtenIn = (loop: BlockLoop): Set<Variable> => new Set(stepsIn(loop).flatMap(writesOf));

/** As a structured program has them: a loop's blocks together, and both ways of a branch before where they meet. */
export function blocksInStructure(task: TaskCode): Block[] {
  const innermost = innermostLoops(loopsOf(task));
  return flowOrder(task.blocks[0], (block) => {
    const leaves = (next: Block): number => Number(!innermost.get(block)?.nodes.has(next));
    return nextBlocks(block).toSorted((a, b) => leaves(a) - leaves(b));
  });
}

/** Whether the only way in is through the header. */
export function hasOneEntry({ header, nodes }: BlockLoop, predecessors: Predecessors): boolean {
  for (const block of nodes) {
    if (block !== header && predecessors.get(block)?.some((from) => !nodes.has(from))) return false;
  }
  return true;
}

/** Adds an empty block that every way into the loop's header from outside passes. */
export function addPreheader(task: TaskCode, { header, nodes }: BlockLoop): Block {
  const preheader: Block = {
    statements: [],
    exit: goto(header, header.statements.at(0)?.origin ?? header.exit.origin),
  };
  for (const block of task.blocks) {
    if (nodes.has(block) || !nextBlocks(block).includes(header)) continue;
    block.exit = redirect(block.exit, (next) => (next === header ? preheader : next));
  }
  task.blocks.splice(task.blocks.indexOf(header), 0, preheader);
  return preheader;
}
