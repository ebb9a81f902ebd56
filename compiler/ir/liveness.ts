import { addTo } from "../../common/add-to.js";
import { targetOf } from "./def-use.js";
import { predecessorsIn } from "./graph.js";
import { type Block, type Operand, type Statement, type Step, successors, type TaskCode, type Variable } from "./ir.js";
import { closesRegion, handlersOf } from "./regions.js";
import { changeEach, updateBlock } from "./rewrite.js";

type Live = ReadonlySet<Variable>;

/** Turns the variables that are live after a step into those live before it. Volatile ones are not tracked. */
export function stepBackward(live: Set<Variable>, step: Step): void {
  const target = targetOf(step);
  if (target) live.delete(target);
  addReads(live, step.operands);
  if (step.kind === "load") addReads(live, step.cells);
}

function addReads(live: Set<Variable>, operands: readonly Operand[]): void {
  for (const operand of operands) {
    if (operand.kind !== "variable") continue;
    if (!operand.variable.volatile) live.add(operand.variable);
    if (operand.cells) addReads(live, operand.cells);
  }
}

/** Which variables' values may still be read, at each place in a task. */
export class Liveness {
  private readonly atEntry = new Map<Block, Live>();
  private readonly handlers: ReadonlyMap<Block, readonly Block[]>;

  /** What a statement reads counts only if `isNeeded` says so, given what is live after it. */
  constructor(task: TaskCode, isNeeded?: (statement: Statement, live: Live) => boolean) {
    this.handlers = handlersOf(task);
    const predecessors = predecessorsIn(task);
    const visit =
      isNeeded &&
      ((statement: Statement, live: Live): readonly Statement[] | undefined =>
        isNeeded(statement, live) ? undefined : DROPPED);
    const guarded = new Map<Block, Block[]>();
    for (const [inside, handlers] of this.handlers) for (const handler of handlers) addTo(guarded, handler, inside);
    const pending = new Set(task.blocks.toReversed());
    for (const block of pending) {
      pending.delete(block);
      const live = this.walk(block, visit);
      if (live.size === this.before(block).size) continue;
      this.atEntry.set(block, live);
      for (const from of predecessors.get(block) ?? []) pending.add(from);
      for (const inside of guarded.get(block) ?? []) pending.add(inside);
    }
  }

  before(block: Block): Live {
    return this.atEntry.get(block) ?? NONE;
  }

  /** The caller may change the set. */
  after(block: Block): Set<Variable> {
    const next = successors(block.exit);
    const live = new Set(this.atEntry.get(next[0]));
    if (next.length > 1) for (const variable of this.before(next[1])) live.add(variable);
    if (this.handlers.has(block) && !block.statements.some(closesRegion)) this.addForHandlers(block, live);
    return live;
  }

  /** Walks a block backward. If `visit` returns statements, they count in place of the one visited. */
  walk(block: Block, visit?: (statement: Statement, after: Live) => readonly Statement[] | undefined): Set<Variable> {
    const live = this.after(block);
    stepBackward(live, block.exit);
    const { statements } = block;
    const close = this.handlers.has(block) ? statements.findIndex(closesRegion) : undefined;
    for (let index = statements.length - 1; index >= 0; index--) {
      const replacement = visit?.(statements[index], live);
      if (!replacement) stepBackward(live, statements[index]);
      else for (let at = replacement.length - 1; at >= 0; at--) stepBackward(live, replacement[at]);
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
const DROPPED: readonly Statement[] = [];

/** Visits every step, with the variables that are live after it. */
export function visitLiveness(task: TaskCode, visit: (step: Step, live: Live) => void): void {
  const liveness = new Liveness(task);
  for (const block of task.blocks) {
    visit(block.exit, liveness.after(block));
    liveness.walk(block, (statement, live) => void visit(statement, live));
  }
}

/** Replaces each statement, from last to first, with what `rewrite` makes of it. Says whether any changed. */
export function rewriteStatements(
  task: TaskCode,
  rewrite: (statement: Statement, live: Live) => readonly Statement[],
  liveness: Liveness = new Liveness(task),
): boolean {
  return changeEach(task.blocks, (block) => {
    if (block.statements.length === 0) return false;
    const reversed: Statement[] = [];
    liveness.walk(block, (statement, live) => {
      const replacement = rewrite(statement, live);
      for (let at = replacement.length - 1; at >= 0; at--) reversed.push(replacement[at]);
      return replacement;
    });
    return updateBlock(block, reversed.reverse());
  });
}
