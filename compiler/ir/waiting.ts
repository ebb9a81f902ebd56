// Finds where a task waits for the world: a loop that only a reading or a timer can end.

import { componentsOf } from "../../common/graph-loops.js";
import { readsOf, targetOf, variableOf } from "./def-use.js";
import { innermostLoopsOf, nextBlocks, predecessorsIn } from "./graph.js";
import type { Block, Operand, Statement, TaskCode } from "./ir.js";
import { isPrivate, isReading } from "./purity.js";

/** The way out of a wait, by its position among the block's successors. */
export interface WaitingEdge {
  readonly position: number;
  /** The task does nothing but test until it goes this way. */
  readonly isIdle: boolean;
}

/** A wait for another task is not counted. It is often short, and the code after it is a part of a chain of reactions. */
const isOfWorld = (it: Operand): boolean => isReading(it) || variableOf(it)?.storage === "timer";

/** It keeps no count and has no effect. */
const isIdle = (it: Statement): boolean =>
  it.kind === "probe" || (it.kind === "assign" && it.op === "set" && isPrivate(it.target));

function testsReading({ statements, exit }: Block): boolean {
  if (exit.kind !== "branch") return false;
  const tested = readsOf(exit);
  const loads = statements.filter((statement) => tested.some((it) => it === targetOf(statement)));
  return [exit, ...loads].some(({ operands }) => operands.some(isOfWorld));
}

export function waitingEdgesOf(task: TaskCode): Map<Block, WaitingEdge> {
  const innermost = innermostLoopsOf(task);
  const edges = new Map<Block, WaitingEdge>();
  const testers = new Set([...innermost.keys()].filter(testsReading));
  if (testers.size === 0) return edges;
  for (const block of testers) {
    const position = nextBlocks(block).findIndex((next) => !innermost.get(block)?.nodes.has(next));
    if (position >= 0) edges.set(block, { position, isIdle: false });
  }
  const idle = new Set([...innermost.keys()].filter(({ statements }) => statements.every(isIdle)));
  const predecessors = predecessorsIn(task);
  const next = (block: Block): Block[] => nextBlocks(block).filter((it) => idle.has(it));
  const previous = (block: Block): Block[] => predecessors.get(block)?.filter((it) => idle.has(it)) ?? [];
  for (const component of componentsOf([...idle], next, previous)) {
    const cycle = new Set(component);
    for (const block of component.filter((it) => testers.has(it))) {
      const stays = nextBlocks(block).map((it) => cycle.has(it));
      if (stays[0] !== stays[1]) edges.set(block, { position: stays.indexOf(false), isIdle: true });
    }
  }
  return edges;
}
