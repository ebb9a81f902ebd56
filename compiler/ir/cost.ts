// What code costs, in bytes. Time is turned into bytes by how much it slows the loop that it is in.

import { innermostLoops } from "../../common/graph-loops.js";
import { sizeOf } from "../bytecode/encoding.js";
import { TICK_MS } from "../bytecode/machine.js";
import { blocksInOrder, loopsOf, nextBlocks } from "./graph.js";
import { type Block, constantOf, type Statement, type Step, type TaskCode, variableOf } from "./ir.js";

export const ASSIGN_BYTES: number = sizeOf("set");
export const TEST_BYTES: number = sizeOf("test");
export const JUMP_BYTES: number = sizeOf("jump");
/** For each cell of a table that is searched with tests. */
export const CELL_BYTES: number = ASSIGN_BYTES + TEST_BYTES + 1;

const INSTRUCTION_MS = 2.5;
/** Taken for a wait whose length is not known. */
const USUAL_WAIT_TICKS = 10;
/** A loop is taken to end after this many turns. */
const USUAL_TURNS = 8;
/** Code that runs once is weighed as a part of at least this many instructions, about a second's. */
const LEAST_RUN = 400;
const SWEEPS = 24;

/** An estimate from before instructions are selected. */
export function bytesOf(step: Step): number {
  switch (step.kind) {
    case "assign": {
      const inPlace = step.operands.length === 1 || step.operands.some((it) => variableOf(it) === step.target);
      return step.operands.length === 0 ? 0 : inPlace ? ASSIGN_BYTES : 1.5 * ASSIGN_BYTES;
    }
    case "effect":
      return sizeOf(step.op);
    case "load":
    case "store":
      return step.isIndirect ? ASSIGN_BYTES : step.cells.length * CELL_BYTES;
    case "branch":
    case "guard":
      return TEST_BYTES;
    default:
      return 0;
  }
}

function durationOf(statement: Statement): number {
  if (statement.kind !== "effect" || statement.op !== "wait") return 1;
  return 1 + (Math.max(constantOf(statement.operands[0]) ?? USUAL_WAIT_TICKS, 0) * TICK_MS) / INSTRUCTION_MS;
}

export interface Prices {
  /** The bytes that it is worth to run one instruction less in this block. */
  at(block: Block): number;
  /** The same for the way from a block to its successor at this position. */
  along(block: Block, position: number): number;
}

export function pricesOf(task: TaskCode, speed: number): Prices {
  const [order, loops] = [blocksInOrder(task), loopsOf(task)];
  const innermost = innermostLoops(loops);
  const oddsOf = (block: Block): number[] => {
    const weights = nextBlocks(block).map((next) => (innermost.get(block)?.nodes.has(next) ? USUAL_TURNS - 1 : 1));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return weights.map((weight) => weight / total);
  };
  const odds = new Map(order.map((block) => [block, oddsOf(block)]));

  const counts = countsOf(order, odds, loops.length > 0 ? SWEEPS : 1);

  const timeOf = (blocks: Iterable<Block>): number => {
    let time = 0;
    for (const block of blocks) {
      const duration = block.statements.reduce((sum, it) => sum + durationOf(it), block.exit.kind === "goto" ? 0.5 : 1);
      time += (counts.get(block) ?? 0) * duration;
    }
    return time;
  };
  const whole = timeOf(order) + LEAST_RUN;
  const times = new Map(loops.map((loop) => [loop, timeOf(loop.nodes)]));
  const priceIn = (block: Block, loop: (typeof loops)[number] | undefined): number =>
    (speed * (counts.get(block) ?? 0)) / ((loop && times.get(loop)) || whole);
  return {
    at: (block) => priceIn(block, innermost.get(block)),
    along(block, position): number {
      let loop = innermost.get(block);
      while (loop && !loop.nodes.has(nextBlocks(block)[position])) loop = loop.parent;
      return priceIn(block, loop) * (odds.get(block)?.[position] ?? 1);
    },
  };
}

/** Lets one run flow through the graph. What goes round a loop flows on in the next sweep. */
function countsOf(
  order: readonly Block[],
  odds: ReadonlyMap<Block, readonly number[]>,
  sweeps: number,
): Map<Block, number> {
  const nodes = new Map(order.map((block) => [block, { count: 0, arriving: Number(block === order[0]) }]));
  const flows = [...nodes].map(([block, node]) => ({
    node,
    next: nextBlocks(block).map((it) => nodes.get(it) ?? node),
    odds: odds.get(block) ?? [],
  }));
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let at = 0; at < flows.length; at++) {
      const { node, next, odds } = flows[at];
      const flow = node.arriving;
      node.count += flow;
      node.arriving = 0;
      for (let way = 0; way < next.length; way++) next[way].arriving += flow * odds[way];
    }
  }
  return new Map([...nodes].map(([block, { count }]) => [block, count]));
}
