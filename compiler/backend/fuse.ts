// Turns `t = sensor; if t > 5` into `if sensor > 5`, where the instruction takes that source.

import { readsOf, targetOf, variableOf } from "../ir/def-use.js";
import type { Assignment, Statement, Step, TaskCode, Variable } from "../ir/ir.js";
import { Liveness, stepBackward } from "../ir/liveness.js";
import { isPrivate, isPure, isStable, touchesFixed } from "../ir/purity.js";
import { changeEach, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";
import { accepts } from "./operands.js";

const MAX_PASSED = 8;

export function fuseOperands(task: TaskCode, plan: Plan): boolean {
  const liveness = new Liveness(task);
  return changeEach(task.blocks, (block) => {
    const live = liveness.after(block);
    const pending = [...block.statements];
    const fuse = <Kind extends Step>(step: Kind): Kind => {
      for (const [position, operand] of [...step.operands.entries()].reverse()) {
        const variable = variableOf(operand);
        if (!variable || !isPrivate(variable) || variable.fixed !== undefined || (variable.name && !plan.optimises))
          continue;
        const isLastUse =
          (!live.has(variable) || targetOf(step) === variable) &&
          readsOf(step).filter((it) => it === variable).length === 1;
        const load =
          isLastUse && step.operands.slice(0, position).every(isStable) ? loadOf(variable, pending) : undefined;
        if (!load || !accepts(plan.target, step, position, load.operands[0])) continue;
        pending.splice(pending.lastIndexOf(load), 1);
        const [source] = load.operands;
        const range = operand.kind === "variable" ? operand.range : undefined;
        return fuse({
          ...step,
          operands: step.operands.with(position, range && source.kind === "variable" ? { ...source, range } : source),
        });
      }
      stepBackward(live, step);
      return step;
    };
    const exit = fuse(block.exit);
    const reversed: Statement[] = [];
    for (let statement = pending.pop(); statement; statement = pending.pop()) reversed.push(fuse(statement));
    return updateBlock(block, reversed.reverse(), exit);
  });
}

/** The statement that copies a value into the variable, if it can move past all the statements after it. */
function loadOf(variable: Variable, statements: readonly Statement[]): Assignment | undefined {
  const written = new Set<Variable | undefined>();
  for (const statement of statements.slice(-MAX_PASSED).reverse()) {
    if (targetOf(statement) === variable) {
      const isLoad = statement.kind === "assign" && statement.op === "set";
      return isLoad && !readsOf(statement).some((it) => written.has(it)) ? statement : undefined;
    }
    const isPassable = statement.kind === "probe" || (isPure(statement) && !touchesFixed(statement));
    if (!isPassable || readsOf(statement).includes(variable)) return undefined;
    written.add(targetOf(statement));
  }
  return undefined;
}
