// Writes a schedule into its task. Each helper's blocks follow its start, so the task still means what it did.

import { TASK_COUNT, TestRelation } from "../../bytecode/machine.js";
import type { Span } from "../../diagnostics/diagnostic.js";
import { blocksInOrder } from "../../ir/graph.js";
import type { Helper } from "../../ir/helpers.js";
import {
  type Block,
  constant,
  effect,
  goto,
  newBlock,
  type Operand,
  redirect,
  type Statement,
  set,
  type TaskCode,
  temporary,
} from "../../ir/ir.js";
import { type Origin, withoutScope } from "../../ir/origin.js";
import { type Action, type Share, sharesOf } from "./schedule.js";
import { type Piece, stepsOfPiece } from "./stretches.js";

/** Gives the new helpers, which are numbered from `firstNumber`. */
export function applySchedule(
  task: TaskCode,
  pieces: readonly Piece[],
  actions: readonly Action[],
  firstNumber: number,
): Helper[] {
  // The pieces at either end that keep their places are left alone, and so keep what a debugger shows at them.
  const runs = (action: Action, index: number): boolean => action.kind === "run" && action.node.index === index;
  const head = actions.findIndex((action, at) => !runs(action, at));
  const tail = actions.toReversed().findIndex((action, at) => !runs(action, pieces.length - 1 - at));
  const { block, rest } = cutOut(task, pieces[head], pieces[pieces.length - 1 - tail]);
  const writer = new ScheduleWriter(block, task.origin, firstNumber, actions);
  for (const action of actions.slice(head, actions.length - tail)) {
    if (action.kind === "run") writer.write(action.node.piece);
    else if (action.kind === "start") writer.start(action.share);
    else writer.join();
  }
  writer.continueIn(rest);
  task.blocks = [...blocksInOrder(task)];
  return writer.helpers;
}

/** Leaves `block` with what came before the first piece, and gives a new one with what came after the last. */
function cutOut(task: TaskCode, first: Piece, last: Piece): { block: Block; rest: Block } {
  const blockOf = (piece: Piece): Block => {
    const holds = ({ statements, exit }: Block): boolean =>
      piece.kind === "diamond" ? exit === piece.branch : statements.includes(piece);
    return task.blocks[task.blocks.findIndex(holds)];
  };
  const block = blockOf(first);
  const { statements, exit } = blockOf(last);
  const rest =
    last.kind === "diamond"
      ? { statements: [], exit: goto(last.after, undefined) }
      : { statements: statements.slice(statements.indexOf(last) + 1), exit };
  if (first.kind !== "diamond") block.statements = block.statements.slice(0, block.statements.indexOf(first));
  return { block, rest };
}

class ScheduleWriter {
  readonly helpers: Helper[] = [];
  /** How many helpers have ended. Each adds to it as its last instruction. */
  private readonly ended: Operand & { readonly kind: "variable" };
  /**
   * The number of helpers, if there are several joins. The last helper then takes away what the others add, which
   * spares the parent a round to clear the count. A sole join could not tell that 0 from the one that it began with.
   */
  private readonly fullCount: number | undefined;
  private readonly blocks: Block[] = [];
  /** The helpers that have not been joined, each with the number of blocks up to its end. */
  private running: (Omit<Helper, "meanwhile"> & { readonly end: number })[] = [];

  constructor(
    private block: Block,
    private readonly taskOrigin: Span,
    private readonly firstNumber: number,
    actions: readonly Action[],
  ) {
    const joins = actions.filter(({ kind }) => kind === "join");
    this.fullCount = joins.length > 1 ? sharesOf(actions).length : undefined;
    this.ended = { kind: "variable", variable: temporary(taskOrigin) };
  }

  write(piece: Piece): void {
    if (piece.kind !== "diamond") {
      this.block.statements.push(withoutScope(piece));
      return;
    }
    const after = newBlock();
    const moved = (exit: Block["exit"]): Block["exit"] =>
      withoutScope(redirect(exit, (next) => (next === piece.after ? after : next)));
    this.block.exit = moved(piece.branch);
    for (const arm of piece.arms) {
      arm.statements = arm.statements.map(withoutScope);
      arm.exit = moved(arm.exit);
    }
    this.blocks.push(...piece.arms, after);
    this.block = after;
  }

  start(share: Share): void {
    const { variable } = this.ended;
    const count = this.helpers.length + this.running.length;
    const number = this.firstNumber + count;
    const longestFirst = share.toSorted((a, b) => b.rounds.usual - a.rounds.usual);
    const steps = longestFirst.flatMap(({ piece }) => stepsOfPiece(piece));
    const origin = steps.find((it) => it.origin)?.origin ?? this.taskOrigin;
    const keptCount = this.fullCount === undefined ? undefined : variable;
    if (count === 0 && !keptCount) this.emit(set(variable, constant(0)), origin, "no helper has ended");
    this.emit(effect("startTask", [number]), origin);
    const begin = this.blocks.length;
    this.continueIn(newBlock());
    for (const { piece } of share) this.write(piece);
    const range = { min: -TASK_COUNT, max: TASK_COUNT };
    const operands = [{ ...this.ended, range }, constant(count + 1 === this.fullCount ? -count : 1)];
    this.emit({ kind: "assign", op: "add", target: variable, operands }, origin, "tells that it has ended");
    this.running.push({ number, origin, keptCount, blocks: this.blocks.slice(begin), end: this.blocks.length });
    this.continueIn(newBlock());
  }

  join(): void {
    const { origin } = this.running[0];
    for (const { end, ...helper } of this.running.splice(0))
      this.helpers.push({ ...helper, meanwhile: this.blocks.slice(end) });
    const { length } = this.helpers;
    const operands = [constant(length === this.fullCount ? 0 : length), this.ended];
    this.emit(effect("test", [TestRelation["!="]], operands), origin, "waits for the helpers");
    this.continueIn(newBlock());
  }

  continueIn(block: Block): void {
    this.block.exit = goto(block, undefined);
    this.blocks.push(block);
    this.block = block;
  }

  private emit(statement: Statement, source: Origin, note?: string): void {
    const origin: Origin = { ...source, visible: undefined, store: undefined, note, isHandOver: true };
    this.block.statements.push({ ...statement, origin });
  }
}
