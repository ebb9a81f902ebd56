import { isPrivate, type Statement, type TaskCode, type Variable, variableOf } from "../ir/ir.js";
import { Liveness, stepBackward } from "../ir/liveness.js";
import type { Plan } from "../plan.js";

/** Turns `t = a + b; x = t` into `x = a + b`, where nothing else reads `t`. */
export function retarget(task: TaskCode, { optimises }: Plan): void {
  const liveness = new Liveness(task);
  const isSpare = (variable: Variable): boolean =>
    isPrivate(variable) && variable.fixed === undefined && (optimises || variable.name === undefined);
  for (const block of task.blocks) {
    const live = liveness.after(block);
    stepBackward(live, block.exit);
    const pending = [...block.statements];
    const reversed: Statement[] = [];
    for (let copy = pending.pop(); copy; copy = pending.pop()) {
      const first = pending.at(-1);
      const computes =
        (first?.kind === "assign" || first?.kind === "load") && isSpare(first.target) && !live.has(first.target);
      if (computes && copy.kind === "assign" && copy.op === "set" && variableOf(copy.operands[0]) === first.target) {
        pending[pending.length - 1] = { ...first, target: copy.target };
      } else {
        reversed.push(copy);
        stepBackward(live, copy);
      }
    }
    block.statements = reversed.reverse();
  }
}
