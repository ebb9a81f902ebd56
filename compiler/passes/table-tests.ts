// Run-time indexes without indirect access: a binary search for the cell.
import {
  constant,
  isStable,
  type Load,
  newBlock,
  type Operand,
  type Store,
  sameOperand,
  type TaskCode,
  use,
} from "../ir/ir.js";
import { replaceStatements, type Writer } from "../ir/writer.js";

/** Neighbouring cells that hold the same, from the position of the first. */
interface Run {
  readonly from: number;
  readonly cell: Operand;
}

export function expandTables(task: TaskCode): void {
  replaceStatements(task, (statement, writer) => {
    if ((statement.kind !== "load" && statement.kind !== "store") || statement.isIndirect) return false;
    const { operands, checks } = statement;
    if (checks?.length) writer.emit({ kind: "probe", operands: [operands[0]], checks });
    if (statement.kind === "load") load(statement, writer);
    else store(statement, writer);
    return true;
  });
}

function runsOf(cells: readonly Operand[], first: number): Run[] {
  return cells.flatMap((cell, at) => (at > 0 && sameOperand(cell, cells[at - 1]) ? [] : [{ from: first + at, cell }]));
}

/** `finish` writes the code for these runs and says so, or leaves them to be halved again. */
function search(writer: Writer, index: Operand, runs: readonly Run[], finish: (runs: readonly Run[]) => boolean): void {
  const done = newBlock();
  const visit = (part: readonly Run[]): void => {
    if (finish(part)) return;
    const [middle, upper] = [part.length >> 1, newBlock()];
    writer.require(index, "<", constant(part[middle].from), upper);
    visit(part.slice(0, middle));
    writer.jump(done, upper);
    visit(part.slice(middle));
  };
  visit(runs);
  writer.jump(done);
}

function load({ target, operands: [index], cells, first = 0 }: Load, writer: Writer): void {
  const result = writer.variable();
  search(writer, index, runsOf(cells, first), (runs) => {
    // Of two, the first is taken on trust, which saves a jump.
    if (runs.length > (isStable(runs[0].cell) ? 2 : 1)) return false;
    writer.assign(result, "set", [runs[0].cell]);
    const other = runs.at(1);
    if (other) writer.when(index, ">=", constant(other.from), () => writer.assign(result, "set", [other.cell]));
    return true;
  });
  writer.assign(target, "set", [use(result)]);
}

function store({ operands: [index, value], cells, first = 0 }: Store, writer: Writer): void {
  search(writer, index, runsOf(cells.map(use), first), (runs) => {
    if (runs.length === 1) writer.assign(cells[runs[0].from - first], "set", [value]);
    return runs.length === 1;
  });
}
