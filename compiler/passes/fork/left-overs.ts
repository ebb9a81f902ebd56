// A task that is restarted, or sent to a handler, may have left helpers running. It stops them before it next writes a
// variable of its own, so they can neither overwrite one nor be counted in a later join.

import { stepsOf, writesOf } from "../../ir/def-use.js";
import { blocksInOrder } from "../../ir/graph.js";
import type { Helper } from "../../ir/helpers.js";
import { type Block, calleeOf, constant, effect, goto, type Statement, set, type TaskCode } from "../../ir/ir.js";
import type { Origin } from "../../ir/origin.js";
import { handlersOf } from "../../ir/regions.js";

export function stopLeftOvers(task: TaskCode, helpers: readonly Helper[]): void {
  const handlers = handlersOf(task);
  // The host can restart any task, even one that the program starts only once.
  const entry = stopBefore(task.blocks[0], helpers, undefined);
  const reachable = (): Block[] => [...blocksInOrder({ ...task, blocks: [entry] })];
  for (const guard of stepsOf({ blocks: reachable() }).filter((step) => step.kind === "guard")) {
    const abandoned = helpers.filter(({ blocks }) => handlers.get(blocks[0])?.includes(guard.handler));
    if (abandoned.length === 0) continue;
    const origin = guard.origin && { ...guard.origin, visible: undefined, isHandOver: true };
    const handler = stopBefore(guard.handler, abandoned, origin);
    for (const block of reachable()) if (block.exit === guard) block.exit = { ...guard, handler };
  }
  task.blocks = reachable();
}

/** Gives another way into the block, which stops the helpers. What can safely go first does, since it may be a brake. */
function stopBefore(block: Block, helpers: readonly Helper[], origin: Origin | undefined): Block {
  const end = block.statements.findIndex((it) => !maySkipStops(it));
  const first = block.statements.slice(0, end < 0 ? undefined : end);
  const rest: Block = { statements: block.statements.slice(first.length), exit: block.exit };
  block.statements = first;
  block.exit = goto(rest, undefined);
  const counts = new Set(helpers.flatMap(({ keptCount }) => keptCount ?? []));
  const stops = [
    ...helpers.map(({ number }) => effect("stopTask", [number])),
    ...[...counts].map((count) => set(count, constant(0))),
  ].map((it) => ({ ...it, origin }));
  return { statements: [...first.map((it) => ({ ...it })), ...stops], exit: goto(rest, undefined) };
}

function maySkipStops(statement: Statement): boolean {
  const hasOwnPlace = writesOf(statement).every((it) => (it.volatile && !it.isPassed) || it.storage === "timer");
  return hasOwnPlace && !calleeOf(statement) && !statement.origin?.isHandOver;
}
