import { statementsOf } from "../ir/def-use.js";
import { nextBlocks } from "../ir/graph.js";
import type { Block, Statement, TaskCode } from "../ir/ir.js";
import { handlersOf } from "../ir/regions.js";
import { starts } from "../ir/tasks.js";
import type { Copy } from "./copies.js";

/** Whether two copies never run at once: they are in one task, or the main task has stopped the other at its own. */
export function areExclusive(copies: readonly Copy[], tasks: readonly TaskCode[]): boolean {
  const [main, ...rest] = tasks;
  const callers = new Set(copies.map(({ task }) => task));
  if (callers.size === 1) return true;
  const [other, ...more] = rest.filter((task) => callers.has(task));
  const startsOther = (statement: Statement): boolean => starts(statement, other);
  if (more.length > 0 || rest.flatMap(statementsOf).some(startsOther)) return false;

  const stopsOther = (it: Statement): boolean =>
    it.kind === "effect" && it.op === "stopTask" && it.literals[0] === other.number;
  const handlers = handlersOf(main);
  // These are the blocks in some part of which the other task may be running.
  const beside = new Set<Block>(main.blocks.filter(({ statements }) => statements.some(startsOther)));
  for (const block of beside) {
    const { statements } = block;
    const endsStopped = statements.findLastIndex(stopsOther) > statements.findLastIndex(startsOther);
    for (const next of [...(endsStopped ? [] : nextBlocks(block)), ...(handlers.get(block) ?? [])]) beside.add(next);
  }
  return copies.every(({ blocks }) => ![...blocks].some((block) => beside.has(block)));
}
