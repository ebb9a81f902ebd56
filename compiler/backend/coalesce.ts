// Copy coalescing: joins variables that are copies of each other and can share a place, hottest copies first.

import { GLOBAL_COUNT } from "../bytecode/machine.js";
import { costModelOf } from "../ir/cost-model.js";
import { copiedBy, variableOf, variablesOf } from "../ir/def-use.js";
import { handedOverIn } from "../ir/helpers.js";
import { Interference } from "../ir/interference.js";
import type { TaskCode, Variable } from "../ir/ir.js";
import type { Plan } from "../plan.js";

/** Variables that get one place. */
export interface Group {
  readonly members: Variable[];
  /** The groups that interfere with it, and so must have other places. */
  readonly conflicts: Set<Group>;
  /** The groups that it is copied to or from. SubCandidate a place with one saves the copy. */
  readonly copies: Set<Group>;
  fixed: number | undefined;
  global: boolean;
}

export function isNamed({ members }: Group): boolean {
  return members.some(({ name }) => name);
}

export function groupsOf(task: TaskCode, plan: Plan, refuse: (overflow: readonly Variable[]) => Error): Group[] {
  const interference = new Interference(task);
  if (interference.overflow) throw refuse(interference.overflow);
  const groups = new Map<Variable, Group>();
  const handedOver = handedOverIn(task);
  for (const variable of variablesOf(task)) {
    const { volatile, fixed } = variable;
    const global = variable.global || handedOver.has(variable);
    if (!volatile)
      groups.set(variable, { members: [variable], conflicts: new Set(), copies: new Set(), fixed, global });
  }
  for (const [variable, { conflicts }] of groups) {
    for (const other of interference.of(variable)) {
      const conflict = groups.get(other);
      if (conflict) conflicts.add(conflict);
    }
  }

  for (const pair of copiesIn(task, plan)) {
    const [a, b] = pair.map((variable) => groups.get(variable));
    if (!a || !b || a === b || a.conflicts.has(b)) continue;
    // A joined group has more conflicts, so it may need more places. A watched name must hold no other value.
    if (plan.spendsVariables && canJoin(a, b) && (plan.optimises || ![a, b].some(isNamed))) {
      const [small, large] = a.members.length < b.members.length ? [a, b] : [b, a];
      absorb(large, small);
      for (const member of small.members) groups.set(member, large);
    } else {
      a.copies.add(b);
      b.copies.add(a);
    }
  }
  return [...new Set(groups.values())];
}

function copiesIn(task: TaskCode, { speed }: Plan): (readonly [Variable, Variable])[] {
  const costs = costModelOf(task, speed);
  const blocks = task.blocks.toSorted((a, b) => costs.at(b) - costs.at(a));
  return blocks.flatMap(({ statements }) =>
    statements.flatMap((it) => {
      const original = variableOf(copiedBy(it));
      return it.kind === "assign" && original?.storage === it.target.storage ? [[it.target, original] as const] : [];
    }),
  );
}

function canJoin(a: Group, b: Group): boolean {
  const fixed = a.fixed ?? b.fixed;
  if (fixed === undefined) return true;
  if ((b.fixed ?? fixed) !== fixed || (fixed >= GLOBAL_COUNT && (a.global || b.global))) return false;
  return ![...a.conflicts, ...b.conflicts].some((conflict) => conflict.fixed === fixed);
}

function absorb(group: Group, other: Group): void {
  group.members.push(...other.members);
  group.fixed ??= other.fixed;
  group.global ||= other.global;
  for (const relation of ["conflicts", "copies"] as const) {
    for (const related of other[relation]) {
      related[relation].delete(other);
      related[relation].add(group);
      group[relation].add(related);
    }
  }
}
