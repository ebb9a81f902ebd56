import type { Span } from "../diagnostics/diagnostic.js";
import { holds } from "../ir/fold.js";
import {
  type Block,
  type Exit,
  goto,
  newBlock,
  type Operand,
  type Relation,
  type Rule,
  type Statement,
  successors,
} from "../ir/ir.js";

/** Builds one task's blocks. A block that nothing jumps to is never entered, so dead code is never lowered. */
export class Builder {
  readonly blocks: Block[] = [];
  /** The place in the source that new steps are credited to. */
  origin: Span | undefined;
  private current: Block | undefined;
  private readonly reached = new Set<Block>();

  constructor(private readonly onStep: () => void) {
    this.current = this.newBlock();
    this.blocks.push(this.current);
  }

  get reachable(): boolean {
    return this.current !== undefined;
  }

  newBlock(): Block {
    return newBlock();
  }

  /** Falls into `block` and goes on there, if anything leads to it. */
  enter(block: Block): boolean {
    this.jump(block);
    if (!this.reached.has(block)) return false;
    this.blocks.push(block);
    this.current = block;
    return true;
  }

  /** Sets the present block aside unfinished, for `resume`. */
  suspend(): Block | undefined {
    const block = this.current;
    this.current = undefined;
    return block;
  }

  resume(block: Block | undefined): void {
    this.current = block;
  }

  /** The simulator reports a run that breaks one of the rules here. */
  emit(statement: Statement, rules: readonly Rule[] = []): void {
    this.onStep();
    const { origin } = this;
    const checks = origin && rules.length > 0 ? rules.map((rule) => ({ ...rule, origin })) : statement.checks;
    this.current?.statements.push({ ...statement, origin, checks });
  }

  jump(target: Block): void {
    this.leave(goto(target, this.origin));
  }

  branch(left: Operand, relation: Relation, right: Operand, ifTrue: Block, ifFalse: Block): void {
    if (left.kind === "constant" && right.kind === "constant") {
      this.jump(holds(relation, left.value, right.value) ? ifTrue : ifFalse);
    } else {
      this.onStep();
      this.leave({ kind: "branch", relation, operands: [left, right], ifTrue, ifFalse, origin: this.origin });
    }
  }

  /** Runs `body` only if the relation holds. */
  when(left: Operand, relation: Relation, right: Operand, body: () => void): void {
    const [then, after] = [this.newBlock(), this.newBlock()];
    this.branch(left, relation, right, then, after);
    if (this.enter(then)) body();
    this.enter(after);
  }

  leave(exit: Exit): void {
    const block = this.suspend();
    if (!block) return;
    block.exit = exit;
    for (const next of successors(exit)) this.reached.add(next);
  }
}
