// The cost model. Costs are in bytes, and time is converted to bytes by how much it slows the enclosing loop.

import { memoised } from "../../common/memoise.js";
import { sizeOf } from "../bytecode/encoding.js";
import { TICK_MS } from "../bytecode/machine.js";
import { constantOf, variableOf } from "./def-use.js";
import { type BlockLoop, blocksInOrder, innermostLoopsOf, loopsOf, nextBlocks } from "./graph.js";
import { type Block, calleeOf, type Statement, type Step, type TaskCode } from "./ir.js";
import { waitingEdgesOf } from "./waiting.js";

export const ASSIGN_BYTES: number = sizeOf("set");
export const TEST_BYTES: number = sizeOf("test");
export const JUMP_BYTES: number = sizeOf("jump");
/** For each cell of a table that is searched with tests. */
export const CELL_BYTES: number = ASSIGN_BYTES + TEST_BYTES + 1;

const INSTRUCTION_MS = 2.5;
/** Assumed for a wait whose length is not known. */
const USUAL_WAIT_TICKS = 10;
/** A loop is assumed to end after this many iterations. */
const USUAL_TRIP_COUNT = 8;
/** Code that runs once is weighed as a part of at least this many instructions, about a second's. */
const LEAST_RUN = 400;
const SWEEPS = 24;
/** A loop that waits for the world is assumed to last as long as this many instructions, about half a second. */
const USUAL_POLLING = 200;
/** In a larger task, such waits are not counted. Slowing its long reactions would save only a small share of its bytes. */
const MOST_BLOCKS_SLOWED = 120;
/** The call, and the return that the firmware adds. */
export const CALL_ROUNDS = 2;
/** However seldom it runs, a round upsets the timing of a tune or a turn a little. */
const LEAST_CALL_WEIGHT = 0.75;
const BYTES_PER_FACTOR = 100;
const LEAST_FACTOR = 2;
const GREATEST_FACTOR = 6;

/** Gives what converts an instruction's weight into the cost of one round of a call, in a program of this size. */
export function callWeigher(programBytes: number, speed: number): (weight: number) => number {
  // The larger the program, the smaller the share of it that a sub saves, while the loop that calls it slows as much.
  const factor = Math.min(Math.max(programBytes / BYTES_PER_FACTOR, LEAST_FACTOR), GREATEST_FACTOR);
  return (weight) => (speed > 0 ? Math.max(weight * factor, LEAST_CALL_WEIGHT) : 0);
}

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
  const callee = calleeOf(statement);
  if (callee) return CALL_ROUNDS + timingOf(callee).timeOf(callee.blocks);
  if (statement.kind !== "effect" || statement.op !== "wait") return 1;
  return 1 + (Math.max(constantOf(statement.operands[0]) ?? USUAL_WAIT_TICKS, 0) * TICK_MS) / INSTRUCTION_MS;
}

export interface CostModel {
  /** The block's weight: how many bytes it is worth to run one instruction less there. */
  at(block: Block): number;
  /** The weight of the edge from a block to its successor at this position. */
  along(block: Block, position: number): number;
}

interface Timing {
  /** How often each block runs, for one run of the task. */
  readonly counts: ReadonlyMap<Block, number>;
  readonly odds: ReadonlyMap<Block, readonly number[]>;
  /** In instructions, for one run of the task. `loop` is the one whose blocks they are. */
  timeOf(blocks: Iterable<Block>, loop?: BlockLoop): number;
}

function timingOf(task: TaskCode): Timing {
  const order = blocksInOrder(task);
  const loops = loopsOf(task);
  const innermost = innermostLoopsOf(task);
  const oddsOf = (block: Block): number[] => {
    const shares = nextBlocks(block).map((next) => (innermost.get(block)?.nodes.has(next) ? USUAL_TRIP_COUNT - 1 : 1));
    const total = shares.reduce((sum, share) => sum + share, 0);
    return shares.map((share) => share / total);
  };
  const odds = new Map(order.map((block) => [block, oddsOf(block)]));

  const counts = frequenciesOf(order, odds, loops.length > 0 ? SWEEPS : 1);

  const timeIn = memoised((block: Block): number => {
    const duration = block.statements.reduce((sum, it) => sum + durationOf(it), block.exit.kind === "goto" ? 0.5 : 1);
    return (counts.get(block) ?? 0) * duration;
  });
  const waiting = task.blocks.length <= MOST_BLOCKS_SLOWED ? waitingEdgesOf(task) : undefined;
  const timeOf = (blocks: Iterable<Block>, loop?: BlockLoop): number => {
    let time = 0;
    for (const block of blocks) {
      time += timeIn(block);
      const edge = waiting?.get(block);
      // A loop that works while it waits is as quick as its turns, and only the code around it sees the wait.
      if (edge && (edge.isIdle || !loop || loop.nodes.has(nextBlocks(block)[edge.position])))
        time += USUAL_POLLING * (counts.get(block) ?? 0) * (odds.get(block)?.[edge.position] ?? 0);
    }
    return time;
  };
  return { counts, odds, timeOf };
}

export function costModelOf(task: TaskCode, speed: number): CostModel {
  if (speed === 0) return { at: () => 0, along: () => 0 };
  const innermost = innermostLoopsOf(task);
  const { counts, odds, timeOf } = timingOf(task);
  const whole = timeOf(blocksInOrder(task)) + LEAST_RUN;
  const timeOfLoop = memoised((loop: BlockLoop): number => timeOf(loop.nodes, loop));
  const weightIn = (block: Block, loop: BlockLoop | undefined): number =>
    (speed * (counts.get(block) ?? 0)) / ((loop && timeOfLoop(loop)) || whole);
  return {
    at: (block) => weightIn(block, innermost.get(block)),
    along(block, position): number {
      let loop = innermost.get(block);
      while (loop && !loop.nodes.has(nextBlocks(block)[position])) loop = loop.parent;
      return weightIn(block, loop) * (odds.get(block)?.[position] ?? 1);
    },
  };
}

/** Estimates block frequencies by letting one run flow through the graph. Back edges feed the next sweep. */
function frequenciesOf(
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
    for (const { node, next, odds } of flows) {
      const flow = node.arriving;
      node.count += flow;
      node.arriving = 0;
      for (let way = 0; way < next.length; way++) next[way].arriving += flow * odds[way];
    }
  }
  return new Map([...nodes].map(([block, { count }]) => [block, count]));
}
