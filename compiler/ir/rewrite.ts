// Steps are immutable, and a pass keeps those that it does not change. So identity tells whether anything changed.
import type { Block, Operand, Statement, Step, Terminator } from "./ir.js";

/** The same step with other operands, or the step itself if `replace` changes none. */
export function mapOperands<Kind extends Step>(step: Kind, replace: (operand: Operand) => Operand): Kind {
  const old = step.operands;
  if (old.length === 0) return step;
  const operands = old.map(replace);
  return operands[0] === old[0] && operands[1] === old[1] ? step : { ...step, operands };
}

export function areIdentical<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}

/** Gives a block new contents, and says whether they differ from the old. */
export function updateBlock(block: Block, statements: Statement[], exit: Terminator = block.exit): boolean {
  const changed = exit !== block.exit || !areIdentical(statements, block.statements);
  block.statements = statements;
  block.exit = exit;
  return changed;
}

/** Calls `change` on every item, and says whether any call reported a change. */
export function changeEach<Item>(items: readonly Item[], change: (item: Item) => boolean): boolean {
  return items.map(change).includes(true);
}
