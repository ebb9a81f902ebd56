// A datalog entry does not say which call added it. But if every path through the program adds the same channels in the
// same turn, an entry's position does, wherever the log ends.

import { statementsOf } from "../../ir/def-use.js";
import { type Block, type Statement, successors, type TaskCode } from "../../ir/ir.js";
import { closesRegion } from "../../ir/regions.js";
import type { Resources } from "../api/resources.js";

/** The channel that was added last, or none at first. */
type Last = string | undefined;

/** The start of a block, as one path reaches it. Within a region, the task may be sent to the handler at any moment. */
interface Visit {
  readonly block: Block;
  readonly last: Last;
  readonly handler?: Block;
}

const isAdd = ({ kind, origin }: Statement): boolean => kind === "effect" && origin?.logged !== undefined;

/** The names of the channels in their turn. Nothing if an entry's position may not tell its channel. */
export function channelsIn(tasks: readonly TaskCode[], resources: Resources): string[] | undefined {
  const [task, ...others] = tasks.filter((it) => statementsOf(it).some(isAdd));
  // A second task or a restart could begin a sample in the middle of another.
  if (!task || others.length > 0 || resources.tasks[task.number - 1]?.mayBeRestarted) return undefined;
  const following = followingIn(task);
  if (!following) return undefined;
  const channels = new Set<string>();
  let next = following.get(undefined);
  while (next !== undefined && !channels.has(next)) {
    channels.add(next);
    next = following.get(next);
  }
  const names = [...channels];
  if (names.length === 0 || (next !== undefined && next !== names[0])) return undefined;
  const takeTurns = next !== undefined && names.length > 1;
  return takeTurns || names.every((name) => resources.sampleKeys.has(name)) ? names : undefined;
}

/** The one channel that can come after each. Nothing if there is a choice anywhere, or a value with no channel. */
function followingIn({ blocks }: TaskCode): Map<Last, string> | undefined {
  const following = new Map<Last, string>();
  const visits = new Map<Block, Visit[]>();
  const pending: Visit[] = [];
  const reach = (block: Block, last: Last, handler?: Block): void => {
    const earlier = visits.get(block) ?? [];
    if (earlier.some((it) => it.last === last && it.handler === handler)) return;
    const visit = { block, last, handler };
    visits.set(block, [...earlier, visit]);
    pending.push(visit);
  };
  reach(blocks[0], undefined);
  for (const visit of pending) {
    const { statements, exit } = visit.block;
    let { last, handler } = visit;
    for (const statement of statements) {
      if (closesRegion(statement)) handler = undefined;
      if (!isAdd(statement)) continue;
      const channel = statement.origin?.channel;
      if (channel === undefined || (following.get(last) ?? channel) !== channel) return undefined;
      following.set(last, channel);
      last = channel;
      if (handler) reach(handler, last);
    }
    if (exit.kind === "guard") {
      reach(exit.body, last, exit.handler);
      reach(exit.handler, last);
    } else for (const next of successors(exit)) reach(next, last, handler);
  }
  return following;
}
