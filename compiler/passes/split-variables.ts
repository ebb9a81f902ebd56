// Live range splitting: gives each unrelated use of a variable its own variable, so that most are assigned only once.

import { addTo } from "../../common/add-to.js";
import { UnionFind } from "../../common/union-find.js";
import { cellVariablesOf, isAccess, stepsByVariable, stepsOf, targetOf, writesOf } from "../ir/def-use.js";
import { nextBlocks } from "../ir/graph.js";
import type { Block, Operand, Step, TaskCode, Variable } from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { isPrivate } from "../ir/purity.js";
import { changeEach, mapOperands, updateBlock } from "../ir/rewrite.js";

/** A value of a variable: from one assignment, or as it enters one block. */
interface Version {
  readonly variable: Variable;
}

export function splitVariables(task: TaskCode): boolean {
  const candidates = reassigned(task);
  if (candidates.size === 0) return false;
  const liveness = new Liveness(task);
  const versions = new Map<Variable, Version[]>();
  const newVersion = (variable: Variable): Version => {
    const version = { variable };
    addTo(versions, variable, version);
    return version;
  };
  const entering = new Map<Block, Map<Variable, Version>>();
  /** A block takes over the versions of the first edge that is seen to enter it, so few need to be made or joined. */
  const enter = (block: Block, arriving?: (variable: Variable) => Version | undefined): Map<Variable, Version> => {
    const live = new Map<Variable, Version>();
    for (const variable of liveness.before(block))
      if (candidates.has(variable)) live.set(variable, arriving?.(variable) ?? newVersion(variable));
    entering.set(block, live);
    return live;
  };
  const assigned = new Map<Step, Version>();
  const liveRanges = new UnionFind<Version>();

  for (const block of task.blocks) {
    const atEntry = entering.get(block) ?? enter(block);
    const latest = new Map<Variable, Version>();
    for (const statement of block.statements) {
      const target = targetOf(statement);
      if (!target || !candidates.has(target)) continue;
      const version = newVersion(target);
      assigned.set(statement, version);
      latest.set(target, version);
    }
    const leaving = (variable: Variable): Version | undefined => latest.get(variable) ?? atEntry.get(variable);
    for (const next of nextBlocks(block)) {
      const known = entering.get(next);
      if (!known) enter(next, leaving);
      for (const version of known?.values() ?? []) {
        const other = leaving(version.variable);
        if (other && other !== version) liveRanges.join(version, other);
      }
    }
  }

  const names = new Map<Version, Variable>();
  for (const [variable, own] of versions) {
    const roots = new Set(own.map((version) => liveRanges.find(version)));
    if (roots.size > 1) for (const root of roots) names.set(root, { ...variable });
  }
  if (names.size === 0) return false;
  const nameOf = (version: Version | undefined): Variable | undefined => version && names.get(liveRanges.find(version));
  return changeEach(task.blocks, (block) => {
    const current = entering.get(block) ?? enter(block);
    const rename = <Kind extends Step>(step: Kind): Kind => {
      const renamed = mapOperands(step, (operand): Operand => {
        const variable = operand.kind === "variable" && nameOf(current.get(operand.variable));
        return variable ? { ...operand, variable } : operand;
      });
      const version = assigned.get(step);
      if (version) current.set(version.variable, version);
      const target = nameOf(version);
      return target ? { ...renamed, target } : renamed;
    };
    return updateBlock(block, block.statements.map(rename), rename(block.exit));
  });
}

/** The private variables that are assigned more than once, and are not cells of a table. */
function reassigned(task: TaskCode): Set<Variable> {
  const steps = stepsOf(task);
  const cells = new Set(steps.filter(isAccess).flatMap(cellVariablesOf));
  const again = [...stepsByVariable(steps, writesOf)].flatMap(([it, writers]) => (writers.length > 1 ? [it] : []));
  return new Set(again.filter((it) => isPrivate(it) && it.fixed === undefined && !cells.has(it)));
}
