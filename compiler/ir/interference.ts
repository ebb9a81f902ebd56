import { type TaskCode, type Variable, variableOf, writesOf } from "./ir.js";
import { visitLiveness } from "./liveness.js";

/** Far more than can fit. Giving up here keeps the graph small. */
const HOPELESSLY_MANY = 200;

/** Which of a task's variables cannot share a place, because one is written while the other is live. */
export class Interference {
  /** Variables that are live at once and are far too many. If there are such, the graph is unfinished. */
  crowd: readonly Variable[] | undefined;
  private readonly conflicts = new Map<Variable, Set<Variable>>();

  constructor(task: TaskCode) {
    visitLiveness(task, (step, live) => {
      if (live.size > HOPELESSLY_MANY) this.crowd ??= [...live];
      if (this.crowd) return;
      // A copy may share its original's place, since they hold the same.
      const original = step.kind === "assign" && step.op === "set" ? variableOf(step.operands[0]) : undefined;
      for (const target of writesOf(step)) {
        if (target.volatile) continue;
        for (const other of live) if (other !== original) this.add(target, other);
      }
    });
  }

  of(variable: Variable): Set<Variable> {
    const rivals = this.conflicts.get(variable) ?? new Set();
    this.conflicts.set(variable, rivals);
    return rivals;
  }

  add(a: Variable, b: Variable): void {
    if (a === b || a.storage !== b.storage) return;
    this.of(a).add(b);
    this.of(b).add(a);
  }
}
