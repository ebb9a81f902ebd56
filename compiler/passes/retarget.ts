import { memoised } from "../../common/memoise.js";
import { copiedBy, targetOf, variableOf } from "../ir/def-use.js";
import type { Assignment, Load, Statement, TaskCode, Variable } from "../ir/ir.js";
import { Liveness, stepBackward } from "../ir/liveness.js";
import { isPrivate } from "../ir/purity.js";
import { changeEach, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";

function isCopiedBy(first: Statement | undefined, copy: Statement): first is Assignment | Load {
  const result = first && targetOf(first);
  return result !== undefined && variableOf(copiedBy(copy)) === result;
}

/** Turns `t = a + b; x = t` into `x = a + b`, where nothing else reads `t`. */
export function retarget(task: TaskCode, { optimises }: Plan): boolean {
  const liveness = memoised(() => new Liveness(task));
  const isRemovable = (variable: Variable): boolean =>
    isPrivate(variable) && variable.fixed === undefined && (optimises || variable.name === undefined);
  return changeEach(task.blocks, (block) => {
    if (!block.statements.some((it, at, all) => at > 0 && isCopiedBy(all[at - 1], it))) return false;
    const live = liveness().after(block);
    stepBackward(live, block.exit);
    const pending = [...block.statements];
    const reversed: Statement[] = [];
    for (let copy = pending.pop(); copy; copy = pending.pop()) {
      const first = pending.at(-1);
      if (copy.kind === "assign" && isCopiedBy(first, copy) && isRemovable(first.target) && !live.has(first.target)) {
        const origin = first.origin && { ...first.origin, store: copy.origin?.store };
        pending[pending.length - 1] = { ...first, target: copy.target, origin };
      } else {
        reversed.push(copy);
        stepBackward(live, copy);
      }
    }
    return updateBlock(block, reversed.reverse());
  });
}
