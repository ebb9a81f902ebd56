// A helper is a task that does a part of another's arithmetic. Until its variables have places, its blocks lie in that
// task, just after the statement that starts it.

import type { Span } from "../diagnostics/diagnostic.js";
import { readsAndWritesOf, stepsOf, writesOf } from "./def-use.js";
import type { Block, TaskCode, Variable } from "./ir.js";

export interface Helper {
  readonly number: number;
  readonly origin: Span;
  /** The count that its join waits on, if the fork leaves that at 0 and does not clear it as it begins. */
  readonly keptCount?: Variable;
  /** The first is the only way in, and the last the only way out. */
  readonly blocks: readonly Block[];
  /** What may run while it does: the blocks from its end to the join, which include those of later helpers. */
  readonly meanwhile: readonly Block[];
}

const mentionedIn = (blocks: readonly Block[]): Set<Variable> =>
  new Set(stepsOf({ blocks: [...blocks] }).flatMap(readsAndWritesOf));

export const writtenBy = (blocks: readonly Block[]): Set<Variable> =>
  new Set(blocks.flatMap(({ statements }) => statements.flatMap(writesOf)));

/** The variables that pass between the task and a helper, or between two helpers, and so must be globals. */
export function handedOverIn({ blocks, helpers = [] }: TaskCode): Set<Variable> {
  const handedOver = new Set<Variable>();
  if (helpers.length === 0) return handedOver;
  const theirs = new Set(helpers.flatMap((helper) => helper.blocks));
  const seen = mentionedIn(blocks.filter((block) => !theirs.has(block)));
  for (const helper of helpers)
    for (const variable of mentionedIn(helper.blocks)) (seen.has(variable) ? handedOver : seen).add(variable);
  return handedOver;
}

/** The pairs that cannot share a place because a helper may still use the first while the second is written. */
export function racesIn({ helpers = [] }: TaskCode): (readonly [Variable, Variable])[] {
  return helpers.flatMap(({ blocks, meanwhile }) => {
    const written = [...writtenBy(meanwhile)];
    return [...mentionedIn(blocks)].flatMap((used) => written.map((other) => [used, other] as const));
  });
}
