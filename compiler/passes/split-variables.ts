// Gives each unrelated use of a variable a variable of its own, so that most are assigned and read once.

import { Partition } from "../../common/partition.js";
import { nextBlocks } from "../ir/graph.js";
import { type Block, type Operand, type Step, stepsOf, type TaskCode, targetOf, type Variable } from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { isPrivate } from "../ir/purity.js";
import { mapOperands } from "../ir/rewrite.js";

/** A value of a variable: from one assignment, or as it enters one block. */
interface Version {
  readonly variable: Variable;
}

export function splitVariables(task: TaskCode): boolean {
  const candidates = reassigned(task);
  if (candidates.size === 0) return false;
  const liveness = new Liveness(task);
  const versionsAt = (block: Block): [Variable, Version][] =>
    [...liveness.before(block)].flatMap((variable): [Variable, Version][] =>
      candidates.has(variable) ? [[variable, { variable }]] : [],
    );
  const entering = new Map(task.blocks.map((block) => [block, new Map(versionsAt(block))]));
  const assigned = new Map<Block, Version[]>();
  const related = new Partition<Version>();

  for (const block of task.blocks) {
    const versions = block.statements
      .map(targetOf)
      .flatMap((variable) => (variable && candidates.has(variable) ? [{ variable }] : []));
    assigned.set(block, versions);
    const leaving = new Map(entering.get(block));
    for (const version of versions) leaving.set(version.variable, version);
    for (const next of nextBlocks(block)) {
      for (const [variable, version] of entering.get(next) ?? [])
        related.join(version, leaving.get(variable) ?? version);
    }
  }

  // A variable with only one live range stays as it is.
  const rangesOf = new Map([...candidates].map((variable) => [variable, new Set<Version>()]));
  for (const version of [...assigned.values(), ...[...entering.values()].map((it) => [...it.values()])].flat())
    rangesOf.get(version.variable)?.add(related.find(version));
  const split = [...rangesOf.values()].flatMap((roots) => (roots.size > 1 ? [...roots] : []));
  if (split.length === 0) return false;
  const names = new Map(split.map((root) => [root, { ...root.variable }]));
  const nameOf = (version: Version): Variable => names.get(related.find(version)) ?? version.variable;
  for (const block of task.blocks) {
    const current = new Map(entering.get(block));
    const upcoming = assigned.get(block)?.toReversed() ?? [];
    const renameOperand = (operand: Operand): Operand => {
      const version = operand.kind === "variable" && current.get(operand.variable);
      return version ? { ...operand, variable: nameOf(version) } : operand;
    };
    const rename = <Kind extends Step>(step: Kind): Kind => {
      const renamed = mapOperands(step, renameOperand);
      const version =
        upcoming.length > 0 && upcoming[upcoming.length - 1].variable === targetOf(step) && upcoming.pop();
      if (!version) return renamed;
      current.set(version.variable, version);
      return { ...renamed, target: nameOf(version) };
    };
    block.statements = block.statements.map(rename);
    block.exit = rename(block.exit);
  }
  return true;
}

/** The private variables that are assigned more than once, and are not cells of a table. */
function reassigned(task: TaskCode): Set<Variable> {
  const [once, again, cells] = [new Set<Variable>(), new Set<Variable>(), new Set<Variable>()];
  for (const step of stepsOf(task)) {
    const target = targetOf(step);
    if (target && isPrivate(target) && target.fixed === undefined) (once.has(target) ? again : once).add(target);
    if (step.kind === "store") for (const cell of step.cells) cells.add(cell);
    if (step.kind === "load") for (const cell of step.cells) if (cell.kind === "variable") cells.add(cell.variable);
  }
  for (const cell of cells) again.delete(cell);
  return again;
}
