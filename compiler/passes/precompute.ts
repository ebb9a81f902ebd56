// A variable that is only set to constants, and read by one operation with a constant, is set to the results instead.

import { constantOf, readsOf, stepsByVariable, stepsOf, variableOf, writesOf } from "../ir/def-use.js";
import { unwrapped } from "../ir/fold.js";
import { type Assignment, constant, type Statement, type Step, set, type TaskCode, use } from "../ir/ir.js";
import { withoutStore } from "../ir/origin.js";
import { isPure } from "../ir/purity.js";
import { ANY, includes } from "../ir/range.js";

export function precomputeResults(task: TaskCode): boolean {
  const steps = stepsOf(task);
  const readers = stepsByVariable(steps, readsOf);
  const replacements = new Map<Step, Statement>();
  for (const [variable, own] of stepsByVariable(steps, writesOf)) {
    const [reader, another] = readers.get(variable) ?? [];
    if (own.length < 2 || another || reader?.kind !== "assign" || reader.op === "set" || variable.fixed !== undefined)
      continue;
    const results = own.flatMap((store) => resultFor(store, reader) ?? []);
    if (results.length < own.length) continue;
    for (const [at, store] of own.entries())
      replacements.set(store, withoutStore(set(variable, constant(results[at]), store.origin)));
    replacements.set(reader, set(reader.target, use(variable), reader.origin));
  }
  for (const block of task.blocks) block.statements = block.statements.map((it) => replacements.get(it) ?? it);
  return replacements.size > 0;
}

/** Undefined if the result is not constant, or if the simulator should warn of it. */
function resultFor(store: Step, { op, operands, checks = [] }: Assignment): number | undefined {
  if (store.kind !== "assign" || store.op !== "set" || !isPure(store)) return undefined;
  const values = operands.flatMap((it) => constantOf(variableOf(it) === store.target ? store.operands[0] : it) ?? []);
  if (values.length < operands.length || (values[1] === 0 && checks.some(({ kind }) => kind === "zeroDivisor")))
    return undefined;
  const result = unwrapped(op, values) + 0;
  return includes(ANY, result) ? result : undefined;
}
