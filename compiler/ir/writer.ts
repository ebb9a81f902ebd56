// Replacing statements with code that may branch.
import type { Span } from "../diagnostics/diagnostic.js";
import {
  type Assignment,
  type Block,
  type Check,
  goto,
  newBlock,
  type Operand,
  type Relation,
  type Statement,
  type TaskCode,
  temporary,
  use,
  type Variable,
} from "./ir.js";
import type { Origin } from "./origin.js";

export class Writer {
  origin: Origin | undefined;
  readonly blocks: Block[];

  constructor(
    public block: Block,
    private readonly taskOrigin: Span,
  ) {
    this.blocks = [block];
  }

  emit(statement: Statement): void {
    this.block.statements.push({ ...statement, origin: this.origin });
  }

  variable(): Variable {
    return temporary(this.origin ?? this.taskOrigin);
  }

  assign(target: Variable, op: Assignment["op"], operands: readonly Operand[], checks?: readonly Check[]): Operand {
    this.emit({ kind: "assign", op, target, operands, checks });
    return use(target);
  }

  compute(op: Assignment["op"], operands: readonly Operand[], checks?: readonly Check[]): Operand {
    return this.assign(this.variable(), op, operands, checks);
  }

  /** A new variable that starts with this value. */
  copy(value: Operand): Variable {
    const variable = this.variable();
    this.assign(variable, "set", [value]);
    return variable;
  }

  /** Ends the present block with a jump to `target`, and goes on in `next`. */
  jump(target: Block, next: Block = target): void {
    this.block.exit = goto(target, this.origin);
    this.continueIn(next);
  }

  /** Goes on in a new block where the relation holds. Elsewhere the code goes to `ifFalse`. */
  require(left: Operand, relation: Relation, right: Operand, ifFalse: Block): void {
    const ifTrue = newBlock();
    this.block.exit = { kind: "branch", relation, operands: [left, right], ifTrue, ifFalse, origin: this.origin };
    this.continueIn(ifTrue);
  }

  when(left: Operand, relation: Relation, right: Operand, body: () => void): void {
    const after = newBlock();
    this.require(left, relation, right, after);
    body();
    this.jump(after);
  }

  private continueIn(block: Block): void {
    this.block = block;
    this.blocks.push(block);
  }
}

/** `replace` writes a statement's replacement and returns true, or returns false to keep it. Says whether any went. */
export function replaceStatements(task: TaskCode, replace: (statement: Statement, writer: Writer) => boolean): boolean {
  let changed = false;
  task.blocks = task.blocks.flatMap((block) => {
    const { statements, exit } = block;
    block.statements = [];
    const writer = new Writer(block, task.origin);
    for (const statement of statements) {
      writer.origin = statement.origin;
      if (replace(statement, writer)) changed = true;
      else writer.block.statements.push(statement);
    }
    writer.block.exit = exit;
    return writer.blocks;
  });
  return changed;
}
