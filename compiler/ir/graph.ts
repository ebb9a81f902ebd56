// A task's blocks as a graph.

import { findLoops, flowOrder, innermostLoops, type Loop, predecessorsOf } from "../../common/graph-loops.js";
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
import { handlersOf } from "./regions.js";

export type BlockLoop = Loop<Block>;
export type Predecessors = ReadonlyMap<Block, readonly Block[]>;

export const nextBlocks = (block: Block): readonly Block[] => successors(block.exit);

/** Most passes change statements only, so what has been found out about the edges is kept while they stay. */
class Shape {
  order: readonly Block[] | undefined;
  loops: readonly BlockLoop[] | undefined;
  predecessors: Predecessors | undefined;
  /** Each block, then its successors, then nothing. */
  private readonly edges: (Block | undefined)[] = [];

  constructor(blocks: readonly Block[]) {
    for (const block of blocks) this.edges.push(block, ...nextBlocks(block), undefined);
  }

  fits(blocks: readonly Block[]): boolean {
    let at = 0;
    for (const block of blocks) {
      if (this.edges[at++] !== block) return false;
      const next = nextBlocks(block);
      for (let way = 0; way <= next.length; way++) if (this.edges[at++] !== next[way]) return false;
    }
    return at === this.edges.length;
  }
}

const shapes = new WeakMap<TaskCode, Shape>();

function shapeOf(task: TaskCode): Shape {
  const known = shapes.get(task);
  if (known?.fits(task.blocks)) return known;
  const shape = new Shape(task.blocks);
  shapes.set(task, shape);
  return shape;
}

export function blocksInOrder(task: TaskCode): readonly Block[] {
  const shape = shapeOf(task);
  shape.order ??= flowOrder(task.blocks[0], nextBlocks);
  return shape.order;
}

/** A region's blocks lead to its handler too. One that only an interruption ends is still part of the loop around it. */
export function loopsOf(task: TaskCode): readonly BlockLoop[] {
  const shape = shapeOf(task);
  if (shape.loops) return shape.loops;
  const handlers = handlersOf(task);
  const withHandlers = (block: Block): Block[] => [...nextBlocks(block), ...(handlers.get(block) ?? [])];
  shape.loops = findLoops(task.blocks[0], handlers.size > 0 ? withHandlers : nextBlocks);
  return shape.loops;
}

/** A block is listed once for each of its edges. */
export function predecessorsIn(task: TaskCode): Predecessors {
  const shape = shapeOf(task);
  shape.predecessors ??= predecessorsOf(task.blocks, nextBlocks);
  return shape.predecessors;
}

/** Whether the block is entered by exactly one edge. The entry is also entered as the task starts. */
export function hasOneWayIn(task: TaskCode, predecessors: Predecessors, block: Block): boolean {
  return block !== task.blocks[0] && predecessors.get(block)?.length === 1;
}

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
