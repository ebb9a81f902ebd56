import {
  type Block,
  readsOf,
  type Statement,
  type Step,
  successors,
  type TaskCode,
  targetOf,
  type Variable,
} from "./ir.js";
import { closesRegion, handlersOf } from "./regions.js";

type Live = ReadonlySet<Variable>;

/** Turns the variables that are live after a step into those live before it. Volatile ones are not tracked. */
export function stepBackward(live: Set<Variable>, step: Step): void {
  const target = targetOf(step);
  if (target) live.delete(target);
  for (const variable of readsOf(step)) if (!variable.volatile) live.add(variable);
}

/** Which variables' values may still be read, at each place in a task. */
export class Liveness {
  private readonly atEntry = new Map<Block, Live>();
  private readonly handlers: ReadonlyMap<Block, readonly Block[]>;

  /** What a statement reads counts only if `isNeeded` says so, given what is live after it. */
  constructor(task: Pick<TaskCode, "blocks">, isNeeded: (statement: Statement, live: Live) => boolean = () => true) {
    this.handlers = handlersOf(task);
    const backward = task.blocks.toReversed();
    const dependents = new Map<Block, Block[]>(backward.map((block) => [block, []]));
    for (const block of backward) {
      for (const next of [...successors(block.exit), ...(this.handlers.get(block) ?? [])]) {
        dependents.get(next)?.push(block);
      }
    }
    const pending = new Set(backward);
    for (const block of pending) {
      pending.delete(block);
      const live = this.walk(block, (statement, after) => (isNeeded(statement, after) ? [statement] : []));
      if (live.size === this.before(block).size) continue;
      this.atEntry.set(block, live);
      for (const dependent of dependents.get(block) ?? []) pending.add(dependent);
    }
  }

  before(block: Block): Live {
    return this.atEntry.get(block) ?? NONE;
  }

  /** The caller may change the set. */
  after(block: Block): Set<Variable> {
    const live = new Set<Variable>();
    for (const next of successors(block.exit)) for (const variable of this.before(next)) live.add(variable);
    if (!block.statements.some(closesRegion)) this.addForHandlers(block, live);
    return live;
  }

  /** Goes from a block's last statement to its first, as if `visit`'s results stood in their places. */
  walk(block: Block, visit: (statement: Statement, liveAfter: Live) => readonly Statement[]): Set<Variable> {
    const live = this.after(block);
    stepBackward(live, block.exit);
    const { statements } = block;
    const close = this.handlers.has(block) ? statements.findIndex(closesRegion) : undefined;
    for (let index = statements.length - 1; index >= 0; index--) {
      const replacement = visit(statements[index], live);
      for (let at = replacement.length - 1; at >= 0; at--) stepBackward(live, replacement[at]);
      if (close !== undefined && (close < 0 || index <= close)) this.addForHandlers(block, live);
    }
    return live;
  }

  private addForHandlers(block: Block, live: Set<Variable>): void {
    for (const handler of this.handlers.get(block) ?? [])
      for (const variable of this.before(handler)) live.add(variable);
  }
}

const NONE: Live = new Set();

/** Visits every step, with the variables that are live after it. */
export function visitLiveness(task: TaskCode, visit: (step: Step, live: Live) => void): void {
  const liveness = new Liveness(task);
  for (const block of task.blocks) {
    visit(block.exit, liveness.after(block));
    liveness.walk(block, (statement, live) => {
      visit(statement, live);
      return [statement];
    });
  }
}

/** Replaces each statement, from last to first, with what `rewrite` makes of it. */
export function rewriteStatements(
  task: TaskCode,
  rewrite: (statement: Statement, live: Live) => readonly Statement[],
  liveness: Liveness = new Liveness(task),
): void {
  for (const block of task.blocks) {
    const parts: (readonly Statement[])[] = [];
    liveness.walk(block, (statement, live) => {
      parts.push(rewrite(statement, live));
      return parts[parts.length - 1];
    });
    block.statements = parts.reverse().flat();
  }
}
