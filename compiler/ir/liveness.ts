import { type Block, type Exit, type Statement, successors, type TaskCode, type Variable } from "./ir.js";

/** Turns the variables that are live after a step into those live before it. Volatile ones are not tracked. */
export function stepBackward(live: Set<Variable>, step: Statement | Exit): void {
  if (step.kind === "assign") live.delete(step.target);
  for (const operand of step.operands) {
    if (operand.kind === "variable" && !operand.variable.volatile) live.add(operand.variable);
  }
}

/** For each block, the variables whose values may still be read once it is left. The caller may change the sets. */
export function liveAfterBlocks({ blocks }: TaskCode): Map<Block, Set<Variable>> {
  const before = new Map<Block, Set<Variable>>();
  const after = (block: Block): Set<Variable> =>
    new Set(successors(block.exit).flatMap((next) => [...(before.get(next) ?? [])]));
  for (let changed = true; changed; ) {
    changed = false;
    for (const block of blocks.toReversed()) {
      const live = after(block);
      for (const step of stepsBackward(block)) stepBackward(live, step);
      if (live.size === (before.get(block)?.size ?? 0)) continue;
      before.set(block, live);
      changed = true;
    }
  }
  return new Map(blocks.map((block) => [block, after(block)]));
}

export function stepsBackward(block: Block): (Statement | Exit)[] {
  return [block.exit, ...block.statements.toReversed()];
}

/** Visits every step from last to first, with the variables that are live after it. */
export function visitLiveness(
  task: TaskCode,
  visit: (step: Statement | Exit, live: ReadonlySet<Variable>) => void,
): void {
  for (const [block, live] of liveAfterBlocks(task)) {
    for (const step of stepsBackward(block)) {
      visit(step, live);
      stepBackward(live, step);
    }
  }
}

/** Replaces each statement, from last to first, with what `rewrite` makes of it. */
export function rewriteStatements(
  task: TaskCode,
  rewrite: (statement: Statement, live: ReadonlySet<Variable>) => readonly Statement[],
): void {
  for (const [block, live] of liveAfterBlocks(task)) {
    stepBackward(live, block.exit);
    const reversed = block.statements.toReversed().flatMap((statement) => {
      const replacement = rewrite(statement, live).toReversed();
      for (const step of replacement) stepBackward(live, step);
      return replacement;
    });
    block.statements = reversed.reverse();
  }
}
