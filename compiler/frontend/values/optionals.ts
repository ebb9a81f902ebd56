// A number, boolean or string that may be undefined while the program runs. A flag beside it says whether it counts.
import { ts } from "ts-morph";
import { readsOf, stepsOf, targetOf } from "../../ir/def-use.js";
import type { Statement, TaskCode, Variable } from "../../ir/ir.js";
import type { FieldFacts } from "../analysis/mutability.js";
import type { Context } from "../context.js";
import { alternativesOf } from "../source/syntax.js";
import type { Write } from "./cells.js";
import { commonType } from "./choices.js";
import { leavesOf, type StoredType, UNSET, type Value } from "./values.js";

export function optionalValue(context: Context, flag: Variable, present: Value): Value {
  context.optionalReads.add(flag);
  if (present.kind === "dynamic") context.optionalReads.add(present.variable);
  if (present.kind === "choice") context.optionalReads.add(present.selector);
  return { kind: "choice", selector: flag, options: new Map([UNSET, present].entries()) };
}

/** A test needs only the flag, and a narrowed use only the value. The optimiser would keep both reads if tasks share them. */
export function dropUnusedReads({ optionalReads }: Context, tasks: readonly TaskCode[]): void {
  if (optionalReads.size === 0) return;
  const used = new Set(tasks.flatMap(stepsOf).flatMap(readsOf));
  const isUnused = (statement: Statement): boolean => {
    const target = targetOf(statement);
    return target !== undefined && optionalReads.has(target) && !used.has(target) && target.name === undefined;
  };
  for (const block of tasks.flatMap(({ blocks }) => blocks))
    block.statements = block.statements.filter((it) => !isUnused(it));
}

/** The type of variable that can hold the value whenever it is not undefined. */
export function presentTypeOf(value: Value): StoredType | undefined {
  const present = leavesOf(value).filter(({ kind }) => kind !== "undefined");
  return present.length > 0 ? commonType(present) : undefined;
}

/** Whether a cell that changes needs a flag to hold this value. An undefined that the types rule out needs none. */
export function needsFlag(value: Value, { admitsUndefined }: FieldFacts): boolean {
  if (value.kind !== "undefined" && !presentTypeOf(value)) return false;
  const isKept = (leaf: Value): boolean =>
    leaf.kind === "undefined" && (!leaf.unchecked || leaf.unchecked.isNarrowed === true);
  return admitsUndefined === true && leavesOf(value).some(isKept);
}

export function makeOptional(context: Context, fieldFacts: FieldFacts): void {
  if (!fieldFacts.isOptional) context.facts.isStale = true;
  fieldFacts.isOptional = true;
}

/** Looks at the type that a name or a member was declared with, however a test has narrowed it since. */
export function noteDeclaredType(context: Context, fieldFacts: FieldFacts, target: ts.Node): void {
  if (fieldFacts.admitsUndefined) return;
  const { checker } = context.sources;
  const symbol = context.symbolOf(target);
  const type = symbol ? checker.getTypeOfSymbol(symbol) : checker.getTypeAtLocation(target);
  fieldFacts.admitsUndefined = alternativesOf(type).some(({ flags }) => flags & ts.TypeFlags.Undefined);
}

/** Learns from a write at run time whether its cell needs a flag. */
export function noteWrite(context: Context, fieldFacts: FieldFacts, { value, target }: Write): void {
  if (target) noteDeclaredType(context, fieldFacts, target);
  // With no left side to look at, as in `fill`, the type checker has already let the value in.
  else if (value.kind === "undefined" || leavesOf(value).includes(UNSET)) fieldFacts.admitsUndefined = true;
  if (needsFlag(value, fieldFacts)) makeOptional(context, fieldFacts);
}
