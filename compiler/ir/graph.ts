// A task's blocks as a graph.

import { addTo } from "../../common/add-to.js";
import { findLoops, flowOrder, innermostLoops, type Loop, predecessorsOf } from "../../common/graph-loops.js";
import { stepsOf, writesOf } from "./def-use.js";
import { type Block, goto, redirect, type Step, successors, type TaskCode, type Variable } from "./ir.js";
import { handlersOf } from "./regions.js";

export type BlockLoop = Loop<Block>;
export type Predecessors = ReadonlyMap<Block, readonly Block[]>;

export const nextBlocks = (block: Block): readonly Block[] => successors(block.exit);

/** Most passes change only statements, so the analyses of the edges are cached until an edge changes. */
interface CfgCache {
  /** Three entries for each block: itself and its successors, of which it has at most two. */
  readonly edges: readonly (Block | undefined)[];
  order?: readonly Block[];
  loops?: readonly BlockLoop[];
  innermost?: ReadonlyMap<Block, BlockLoop>;
  predecessors?: Predecessors;
}

const caches = new WeakMap<TaskCode, CfgCache>();

function cacheOf(task: TaskCode): CfgCache {
  const known = caches.get(task);
  if (known && hasEdges(task, known.edges)) return known;
  const edges: (Block | undefined)[] = [];
  for (const block of task.blocks) {
    const next = nextBlocks(block);
    edges.push(block, next.at(0), next.at(1));
  }
  const cache = { edges };
  caches.set(task, cache);
  return cache;
}

function hasEdges({ blocks }: TaskCode, edges: CfgCache["edges"]): boolean {
  if (edges.length !== 3 * blocks.length) return false;
  return blocks.every((block, at) => {
    const next = nextBlocks(block);
    return edges[3 * at] === block && edges[3 * at + 1] === next.at(0) && edges[3 * at + 2] === next.at(1);
  });
}

export function blocksInOrder(task: TaskCode): readonly Block[] {
  const cache = cacheOf(task);
  cache.order ??= flowOrder(task.blocks[0], nextBlocks);
  return cache.order;
}

/** A region's blocks count as leading to its handler, so an endless region is still part of the loop around it. */
export function loopsOf(task: TaskCode): readonly BlockLoop[] {
  const cache = cacheOf(task);
  if (cache.loops) return cache.loops;
  const handlers = handlersOf(task);
  const withHandlers = (block: Block): Block[] => [...nextBlocks(block), ...(handlers.get(block) ?? [])];
  cache.loops = findLoops(task.blocks[0], handlers.size > 0 ? withHandlers : nextBlocks);
  return cache.loops;
}

/** For each block in a loop, the innermost one that holds it. */
export function innermostLoopsOf(task: TaskCode): ReadonlyMap<Block, BlockLoop> {
  const cache = cacheOf(task);
  cache.innermost ??= innermostLoops(loopsOf(task));
  return cache.innermost;
}

/** A block is listed once for each of its edges. */
export function predecessorsIn(task: TaskCode): Predecessors {
  const cache = cacheOf(task);
  cache.predecessors ??= predecessorsOf(task.blocks, nextBlocks);
  return cache.predecessors;
}

/** Whether the block is entered by exactly one edge. The entry is also entered as the task starts. */
export function hasSoleEdge(task: TaskCode, predecessors: Predecessors, block: Block): boolean {
  return block !== task.blocks[0] && predecessors.get(block)?.length === 1;
}

export const stepsIn = ({ nodes }: BlockLoop): Step[] => stepsOf({ blocks: [...nodes] });
export const writtenIn = (loop: BlockLoop): Set<Variable> => new Set(stepsIn(loop).flatMap(writesOf));

/** Tells whether a loop writes a variable. Loops may nest very deeply, so it does not list each one's writes. */
export function loopWritesIn({ blocks }: TaskCode): (loop: BlockLoop, variable: Variable) => boolean {
  const writers = new Map<Variable, Block[]>();
  for (const block of blocks)
    for (const statement of block.statements)
      for (const variable of writesOf(statement)) addTo(writers, variable, block);
  return ({ nodes }, variable) => writers.get(variable)?.some((block) => nodes.has(block)) ?? false;
}

/** The order of a structured program: a loop's blocks lie together, and both arms of a branch precede their join. */
export function blocksInStructure(task: TaskCode): Block[] {
  const innermost = innermostLoopsOf(task);
  return flowOrder(task.blocks[0], (block) => {
    const leaves = (next: Block): number => Number(!innermost.get(block)?.nodes.has(next));
    return nextBlocks(block).toSorted((a, b) => leaves(a) - leaves(b));
  });
}

/** Whether the only way in is through the header. */
export function hasOneEntry({ header, nodes }: BlockLoop, predecessors: Predecessors): boolean {
  for (const block of nodes)
    if (block !== header && predecessors.get(block)?.some((from) => !nodes.has(from))) return false;
  return true;
}

/** Adds an empty block on every edge that enters the loop's header from outside. */
export function addPreheader(task: TaskCode, { header, nodes }: BlockLoop): Block {
  const origin = header.statements.at(0)?.origin ?? header.exit.origin;
  const preheader: Block = { statements: [], exit: goto(header, origin) };
  for (const block of task.blocks) {
    if (nodes.has(block) || !nextBlocks(block).includes(header)) continue;
    block.exit = redirect(block.exit, (next) => (next === header ? preheader : next));
  }
  task.blocks.splice(task.blocks.indexOf(header), 0, preheader);
  return preheader;
}
