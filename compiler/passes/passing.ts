import { copiedBy, readsOf, stepsOf, variableOf } from "../ir/def-use.js";
import { isSub, type TaskCode, temporary } from "../ir/ir.js";
import { rewriteStatements } from "../ir/liveness.js";
import { isPrivate } from "../ir/purity.js";
import { changeEach } from "../ir/rewrite.js";

/** Stops passing a value into a sub or out of it, if the other side has turned out not to need it. */
export function dropUnusedPassing(tasks: readonly TaskCode[]): boolean {
  if (!tasks.some(isSub)) return false;
  const dropsReads = changeEach(tasks, (task) =>
    rewriteStatements(task, (it, live) => {
      const isUnused = it.kind === "assign" && isPrivate(it.target) && !live.has(it.target);
      return isUnused && variableOf(copiedBy(it))?.isPassed ? [] : [it];
    }),
  );
  const read = new Set(tasks.flatMap(stepsOf).flatMap(readsOf));
  // The statement stays for now, since it may make a reading.
  const dropsWrites = changeEach(tasks, (task) =>
    rewriteStatements(task, (it) => {
      const isUnused = it.kind === "assign" && it.target.isPassed && !read.has(it.target);
      return [isUnused ? { ...it, target: temporary(task.origin) } : it];
    }),
  );
  return dropsReads || dropsWrites;
}
