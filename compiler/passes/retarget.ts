import { isPrivate, type Statement, type TaskCode, targetOf, type Variable, variableOf } from "../ir/ir.js";
import { lazyLiveness, stepBackward } from "../ir/liveness.js";
import type { Plan } from "../plan.js";

function copies(copy: Statement, first: Statement): boolean {
  const result = targetOf(first);
  return result !== undefined && copy.kind === "assign" && copy.op === "set" && variableOf(copy.operands[0]) === result;
}

/** Turns `t = a + b; x = t` into `x = a + b`, where nothing else reads `t`. */
export function retarget(task: TaskCode, { optimises }: Plan): void {
  const liveness = lazyLiveness(task);
  const isSpare = (variable: Variable): boolean =>
    isPrivate(variable) && variable.fixed === undefined && (optimises || variable.name === undefined);
  for (const block of task.blocks) {
    const { statements } = block;
    if (!statements.some((it, at) => at > 0 && copies(it, statements[at - 1]))) continue;
    const live = liveness().after(block);
    stepBackward(live, block.exit);
    const pending = [...block.statements];
    const reversed: Statement[] = [];
    for (let copy = pending.pop(); copy; copy = pending.pop()) {
      const first = pending.at(-1) ?? copy;
      if (
        first !== copy &&
        copies(copy, first) &&
        "target" in copy &&
        "target" in first &&
        isSpare(first.target) &&
        !live.has(first.target)
      ) {
        const origin = first.origin && { ...first.origin, store: copy.origin?.store };
        pending[pending.length - 1] = { ...first, target: copy.target, origin };
      } else {
        reversed.push(copy);
        stepBackward(live, copy);
      }
    }
    block.statements = reversed.reverse();
  }
}
