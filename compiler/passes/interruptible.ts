import { writesOf } from "../ir/def-use.js";
import type { TaskCode } from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { closesRegion, handlersOf } from "../ir/regions.js";

/** Marks the variables that a region changes and its handler may read, so that later passes keep their stores. */
export function markInterruptible(task: TaskCode): boolean {
  const handlers = handlersOf(task);
  if (handlers.size === 0) return false;
  let changed = false;
  const liveness = new Liveness(task);
  for (const [{ statements }, own] of handlers) {
    const close = statements.findIndex(closesRegion);
    for (const variable of statements.slice(0, close < 0 ? undefined : close).flatMap(writesOf)) {
      if (!own.some((handler) => liveness.before(handler).has(variable))) continue;
      variable.interruptible = true;
      changed = true;
    }
  }
  return changed;
}
