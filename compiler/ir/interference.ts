import { copiedBy, variableOf, writesOf } from "./def-use.js";
import { racesIn } from "./helpers.js";
import type { Block, Step, TaskCode, Variable } from "./ir.js";
import { visitLiveness } from "./liveness.js";

/** This is far more than can fit, and giving up here keeps the graph small. */
const MAX_LIVE = 200;

/** Which of a task's variables cannot share a place, because one is written while the other is live. */
export class Interference {
  /** Set to the live variables if there are ever too many at once. The graph is then incomplete. */
  overflow: readonly Variable[] | undefined;
  private readonly conflicts = new Map<Variable, Set<Variable>>();

  constructor(task: TaskCode) {
    const equals = new Map(task.blocks.flatMap(equalsIn));
    visitLiveness(task, (step, live) => {
      if (live.size > MAX_LIVE) this.overflow ??= [...live];
      if (this.overflow || (step.kind === "assign" && step.op === "forget")) return;
      for (const target of writesOf(step)) {
        if (target.volatile) continue;
        for (const other of live) if (!equals.get(step)?.has(other)) this.add(target, other);
      }
    });
    for (const [a, b] of racesIn(task)) if (!b.volatile) this.add(a, b);
  }

  of(variable: Variable): Set<Variable> {
    const conflicts = this.conflicts.get(variable) ?? new Set();
    this.conflicts.set(variable, conflicts);
    return conflicts;
  }

  add(a: Variable, b: Variable): void {
    if (a === b || a.storage !== b.storage) return;
    this.of(a).add(b);
    this.of(b).add(a);
  }
}

/** For each copy in a block, the variables that then hold the same as its target. They may share its place. */
function equalsIn({ statements }: Block): [Step, ReadonlySet<Variable>][] {
  const classes = new Map<Variable, Set<Variable>>();
  return statements.flatMap((statement): [Step, ReadonlySet<Variable>][] => {
    for (const variable of writesOf(statement)) {
      classes.get(variable)?.delete(variable);
      classes.delete(variable);
    }
    const original = variableOf(copiedBy(statement));
    if (statement.kind !== "assign" || original?.storage !== "variable" || original.volatile) return [];
    const equal = (classes.get(original) ?? new Set([original])).add(statement.target);
    classes.set(original, equal).set(statement.target, equal);
    return [[statement, new Set(equal)]];
  });
}
