// Available expressions: at each step, the assignments whose targets and operands have not changed since.

import { copiedBy, sameOperand, variableOf, writesOf } from "../ir/def-use.js";
import { blocksInOrder, hasOneEntry, loopsOf, predecessorsIn, writtenIn } from "../ir/graph.js";
import type { Assignment, Block, Operand, Statement, TaskCode, Variable } from "../ir/ir.js";
import { isPure, touchesFixed } from "../ir/purity.js";

/** Remembering more would be slow, and would keep values in variables for long. */
const MAX_AVAILABLE = 40;

export class Definitions {
  constructor(private list: readonly Assignment[] = []) {}

  get isEmpty(): boolean {
    return this.list.length === 0;
  }

  of(operand: Operand): Assignment | undefined {
    const variable = variableOf(operand);
    return variable && this.list.find(({ target }) => target === variable);
  }

  /** An available assignment that computes the same value. */
  like({ op, operands }: Assignment): Assignment | undefined {
    return this.list.find(
      (it) => it.op === op && it.operands.every((operand, at) => sameOperand(operand, operands[at])),
    );
  }

  copiesOf(variable: Variable): Variable[] {
    return this.list.flatMap((it) => (variableOf(copiedBy(it)) === variable ? [it.target] : []));
  }

  /** Updates the list to what is available after the statement. */
  pass(statement: Statement): void {
    const written = writesOf(statement);
    if (written.length > 0 && this.list.length > 0) this.forget((variable) => written.includes(variable));
    if (statement.kind === "assign" && statement.op !== "forget") this.add(statement);
  }

  add(assignment: Assignment): void {
    const readsItself = assignment.operands.some((operand) => variableOf(operand) === assignment.target);
    if (isPure(assignment) && !readsItself && !touchesFixed(assignment))
      this.list = [assignment, ...this.list.slice(0, MAX_AVAILABLE)];
  }

  forget(isChanged: (variable: Variable) => boolean): void {
    this.list = this.list.filter(
      ({ target, operands }) =>
        !isChanged(target) && !operands.some((it) => it.kind === "variable" && isChanged(it.variable)),
    );
  }

  static commonTo([first, ...others]: readonly Definitions[]): Definitions {
    return new Definitions(
      others.length === 0 ? first?.list : first.list.filter((it) => others.every(({ list }) => list.includes(it))),
    );
  }
}

/** Visits the blocks in the order of flow. `visit` must pass each of a block's statements to the definitions. */
export function withDefinitions(task: TaskCode, visit: (block: Block, definitions: Definitions) => void): void {
  const predecessors = predecessorsIn(task);
  const loops = new Map(loopsOf(task).map((loop) => [loop.header, loop]));
  const leaving = new Map<Block, Definitions>();
  for (const block of blocksInOrder(task)) {
    const sources = predecessors.get(block) ?? [];
    const seen = sources.flatMap((from) => leaving.get(from) ?? []);
    const unseen = sources.filter((from) => !leaving.has(from));
    const loop = loops.get(block);
    const isPlainLoop = loop && unseen.every((from) => loop.nodes.has(from)) && hasOneEntry(loop, predecessors);
    const isHandler = sources.some(({ exit }) => exit.kind === "guard" && exit.handler === block);
    const definitions = Definitions.commonTo(isHandler || (unseen.length > 0 && !isPlainLoop) ? [] : seen);
    if (isPlainLoop && !definitions.isEmpty) {
      const written = writtenIn(loop);
      definitions.forget((variable) => written.has(variable));
    }
    visit(block, definitions);
    leaving.set(block, definitions);
  }
}
