// Selected and allocated IR to assembly lines.
import type { AssemblyLine } from "../bytecode/assemble.js";
import { MAX_INT, MIN_INT, TestRelation } from "../bytecode/machine.js";
import { type Instruction, instruction } from "../bytecode/opcodes.js";
import { holds, MIRRORED, NEGATED } from "../ir/fold.js";
import {
  type Block,
  type Branch,
  constant,
  type Exit,
  type Operand,
  type Relation,
  type Statement,
  type TaskCode,
  use,
} from "../ir/ir.js";
import { isCompound } from "../passes/expand.js";
import { unreachable } from "../unreachable.js";
import type { Allocation } from "./allocate.js";
import { sourceOf } from "./operands.js";

export interface EmittedLine {
  readonly line: AssemblyLine;
  /** What it came from. Absent for a label. */
  readonly step?: Statement | Exit;
}

/** The label just past the task's last byte: getting there ends the task. */
const END = -1;
const plain = (it: Instruction): AssemblyLine => ({ kind: "instruction", instruction: it });
const ids = new WeakMap<Block, number>();
const labelOf = (block: Block): number =>
  block.statements.length === 0 && block.exit.kind === "stop" ? END : (ids.get(block) ?? END);
const jump = (label: number, next: number): AssemblyLine[] =>
  label === next ? [] : [{ kind: "branch", op: "jump", args: [], label }];

export class Emitter {
  constructor(private readonly allocation: Allocation) {}

  emit(task: TaskCode): EmittedLine[] {
    for (const [index, block] of task.blocks.entries()) ids.set(block, index);
    const blocks = task.blocks.filter((block) => labelOf(block) !== END);
    const lines = blocks.flatMap((block, index): EmittedLine[] => [
      { line: { kind: "label", label: labelOf(block) } },
      ...block.statements.flatMap((step) => this.statement(step).map((it) => ({ line: plain(it), step }))),
      ...this.exit(block.exit, blocks[index + 1] ? labelOf(blocks[index + 1]) : END).map((line) => ({
        line,
        step: block.exit,
      })),
    ]);
    return [...lines, { line: { kind: "label", label: END } }];
  }

  private sourceAndArgument(operand: Operand): [number, number] {
    if (operand.kind === "constant") return [sourceOf(operand), operand.value];
    const argument = operand.kind === "reading" ? operand.argument : this.allocation.get(operand.variable);
    if (argument === undefined) throw new Error("a variable was not allocated");
    return [sourceOf(operand), argument];
  }

  private statement(statement: Statement): Instruction[] {
    const last = statement.operands.at(-1);
    const value = last ? this.sourceAndArgument(last) : [];
    if (statement.kind === "effect") {
      const { op, literals } = statement;
      if (op === "setEvent" && last) return [{ op, args: [literals[0], 3 + value[1], literals[1]] }];
      return [{ op, args: op === "playVariableTone" ? [value[1], ...literals] : [...literals, ...value] }];
    }
    if (statement.kind !== "assign" || statement.op === "forget" || isCompound(statement.op)) return [];
    const [source, place] = this.sourceAndArgument(use(statement.target));
    if (statement.target.storage === "timer") return [instruction("clearTimer", place)];
    const copiesItself = statement.op === "set" && value[0] === source && value[1] === place;
    return copiesItself ? [] : [{ op: statement.op, args: [place, ...value] }];
  }

  private exit(exit: Exit, next: number): AssemblyLine[] {
    switch (exit.kind) {
      case "goto":
        return jump(labelOf(exit.target), next);
      case "stop":
        return jump(END, next);
      case "stopAll":
        return [plain(instruction("stopAllTasks"))];
      case "guard": {
        const args = exit.op === "monitor" ? [2, (exit.mask << 16) >> 16] : [exit.mask];
        return [{ kind: "branch", op: exit.op, args, label: labelOf(exit.handler) }, ...jump(labelOf(exit.body), next)];
      }
      case "branch":
        return this.branch(exit, next);
      default:
        return unreachable(exit);
    }
  }

  /** Tests for whichever outcome lets the other fall through. Between two variables, `<` and `>` cannot be tested. */
  private branch({ operands, relation, ifTrue, ifFalse }: Branch, next: number): AssemblyLine[] {
    const [left, right] = operands;
    if (left.kind === "constant" && right.kind === "constant") {
      return jump(labelOf(holds(relation, left.value, right.value) ? ifTrue : ifFalse), next);
    }
    const option = (tested: Relation, taken: Block, other: Block): AssemblyLine[][] => {
      const args = this.condition(tested, left, right);
      return args ? [[{ kind: "branch", op: "test", args, label: labelOf(taken) }, ...jump(labelOf(other), next)]] : [];
    };
    const options = [...option(relation, ifTrue, ifFalse), ...option(NEGATED[relation], ifFalse, ifTrue)];
    return options.sort((a, b) => a.length - b.length)[0];
  }

  private condition(relation: Relation, left: Operand, right: Operand): number[] | undefined {
    if (right.kind === "constant") return this.condition(MIRRORED[relation], right, left);
    if (relation === "<" || relation === ">") {
      if (left.kind !== "constant" || left.value === (relation === "<" ? MAX_INT : MIN_INT)) return undefined;
      return this.condition(`${relation}=`, constant(left.value + (relation === "<" ? 1 : -1)), right);
    }
    const [[first, firstArgument], [second, secondArgument]] = [left, right].map((it) => this.sourceAndArgument(it));
    return [TestRelation[relation] | first, second, firstArgument, secondArgument];
  }
}
