import { isPrivate, type Statement, type TaskCode, type Variable, variableOf } from "../ir/ir.js";
import { Liveness, stepBackward } from "../ir/liveness.js";

/** Turns `t = a + b; x = t` into `x = a + b`, where `t` is a temporary that nothing else reads. */
export function retarget(task: TaskCode): void {
  const liveness = new Liveness(task);
  for (const block of task.blocks) {
    const live = liveness.after(block);
    stepBackward(live, block.exit);
    const pending = [...block.statements];
    const reversed: Statement[] = [];
    for (let statement = pending.pop(); statement; statement = pending.pop()) {
      const joined = join(pending.at(-1), statement, live);
      if (joined) pending[pending.length - 1] = joined;
      else {
        reversed.push(statement);
        stepBackward(live, statement);
      }
    }
    block.statements = reversed.reverse();
  }
}

function join(first: Statement | undefined, copy: Statement, live: ReadonlySet<Variable>): Statement | undefined {
  if (first?.kind !== "assign" || copy.kind !== "assign" || copy.op !== "set") return undefined;
  const temporary = first.target;
  const spare = isPrivate(temporary) && temporary.name === undefined && !live.has(temporary);
  return spare && variableOf(copy.operands[0]) === temporary ? { ...first, target: copy.target } : undefined;
}
