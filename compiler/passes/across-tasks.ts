// Whole-program passes over the variables that several tasks use.

import {
  copiedBy,
  readsAndWritesOf,
  statementsOf,
  stepsByVariable,
  stepsOf,
  targetOf,
  variablesOf,
  writesOf,
} from "../ir/def-use.js";
import { goto, type Range, type Statement, type TaskCode, type Variable } from "../ir/ir.js";
import { isPrivate } from "../ir/purity.js";
import { union } from "../ir/range.js";
import { changeEach } from "../ir/rewrite.js";
import { soleStart, starts } from "../ir/tasks.js";
import { resultIn } from "../ir/value-ranges.js";

/**
 * Makes a variable private to the one task that uses it, if the main task only initialises it and starts that task
 * once. Top-level state then costs a task no more than a local.
 */
export function privatiseVariables(tasks: readonly TaskCode[]): boolean {
  const [main, ...others] = tasks;
  if (others.length === 0) return false;
  const used = new Map(others.map((task) => [task, variablesOf(task)]));
  const mentions = stepsByVariable(stepsOf(main), readsAndWritesOf);

  return changeEach(others, (task) => {
    const start = soleStart(tasks, task);
    if (!start) return false;
    const isMovable = (statement: Statement): boolean => {
      const variable = targetOf(statement);
      if (!variable?.volatile || variable.external || variable.storage !== "variable") return false;
      const isOnlyInitialised = mentions.get(variable)?.length === 1 && copiedBy(statement)?.kind === "constant";
      return isOnlyInitialised && others.every((other) => used.get(other)?.has(variable) === (other === task));
    };
    const statements = [...new Set([main.blocks[0], start])].flatMap((block) => {
      const end = block.statements.findIndex((it) => starts(it, task));
      const moved = block.statements.slice(0, end < 0 ? undefined : end).filter(isMovable);
      block.statements = block.statements.filter((it) => !moved.includes(it));
      return moved;
    });
    for (const variable of statements.flatMap(writesOf)) variable.volatile = false;
    if (statements.length > 0) task.blocks.unshift({ statements, exit: goto(task.blocks[0], undefined) });
    return statements.length > 0;
  });
}

/** Gives each shared variable the range of all that is stored in it, which holds whenever any task reads it. */
export function boundSharedVariables(tasks: readonly TaskCode[]): boolean {
  const ranges = new Map<Variable, Range>();
  for (const statement of tasks.flatMap(statementsOf)) {
    for (const variable of writesOf(statement)) {
      if (isPrivate(variable) || variable.external || variable.storage !== "variable") continue;
      const stored = resultIn(new Map(), statement);
      ranges.set(variable, union(ranges.get(variable) ?? stored, stored));
    }
  }
  for (const [variable, range] of ranges) variable.range = range;
  return ranges.size > 0;
}
