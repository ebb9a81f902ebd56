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
  const versionsAt = (block: Block): Map<Variable, Version> =>
    new Map([...liveness.before(block)].filter((it) => candidates.has(it)).map((it) => [it, newVersion(it)]));
  const entering = new Map(task.blocks.map((block) => [block, versionsAt(block)]));
  const assigned = new Map<Step, Version>();
  const liveRanges = new UnionFind<Version>();

  for (const block of task.blocks) {
    const leaving = new Map(entering.get(block));
    for (const statement of block.statements) {
      const target = targetOf(statement);
      if (!target || !candidates.has(target)) continue;
      const version = newVersion(target);
      assigned.set(statement, version);
      leaving.set(target, version);
    }
    for (const [variable, version] of nextBlocks(block).flatMap((next) => [...(entering.get(next) ?? [])]))
      liveRanges.join(version, leaving.get(variable) ?? version);
  }

  const names = new Map<Version, Variable>();
  for (const [variable, own] of versions) {
    const roots = new Set(own.map((version) => liveRanges.find(version)));
    if (roots.size > 1) for (const root of roots) names.set(root, { ...variable });
  }
  if (names.size === 0) return false;
  const nameOf = (version: Version | undefined): Variable | undefined => version && names.get(liveRanges.find(version));
  return changeEach(task.blocks, (block) => {
    const current = new Map(entering.get(block));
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
