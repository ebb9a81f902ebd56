// A variable that is only set to constants, and read by one operation with a constant, is set to the results instead.

import { addTo } from "../../common/add-to.js";
import { unwrapped } from "../ir/fold.js";
import {
  type Assignment,
  constant,
  constantOf,
  readsOf,
  type Statement,
  type Step,
  set,
  stepsOf,
  type TaskCode,
  use,
  type Variable,
  variableOf,
  writesOf,
} from "../ir/ir.js";
import { disowned } from "../ir/origin.js";
import { isPure } from "../ir/purity.js";
import { ANY, includes } from "../ir/range.js";

export function precomputeResults(task: TaskCode): boolean {
  const [stores, readers] = [new Map<Variable, Step[]>(), new Map<Variable, Step[]>()];
  for (const step of stepsOf(task)) {
    for (const it of writesOf(step)) addTo(stores, it, step);
    for (const it of readsOf(step)) addTo(readers, it, step);
  }
  const replacements = new Map<Step, Statement>();
  for (const [variable, own] of stores) {
    const [reader, another] = readers.get(variable) ?? [];
    if (own.length < 2 || another || reader?.kind !== "assign" || reader.op === "set" || variable.fixed !== undefined)
      continue;
    const results = own.flatMap((store) => resultFor(store, reader) ?? []);
    if (results.length < own.length) continue;
    for (const [at, store] of own.entries())
      replacements.set(store, disowned(set(variable, constant(results[at]), store.origin)));
    replacements.set(reader, set(reader.target, use(variable), reader.origin));
  }
  if (replacements.size === 0) return false;
  for (const block of task.blocks) block.statements = block.statements.map((it) => replacements.get(it) ?? it);
  return true;
}

/** Nothing if it is not known, or is one that the simulator should warn of. */
function resultFor(store: Step, { op, operands, checks = [] }: Assignment): number | undefined {
  if (store.kind !== "assign" || store.op !== "set" || !isPure(store)) return undefined;
  const values = operands.flatMap((it) => constantOf(variableOf(it) === store.target ? store.operands[0] : it) ?? []);
  if (values.length < operands.length || (values[1] === 0 && checks.some(({ kind }) => kind === "zeroDivisor")))
    return undefined;
  const result = unwrapped(op, values) + 0;
  return includes(ANY, result) ? result : undefined;
}
