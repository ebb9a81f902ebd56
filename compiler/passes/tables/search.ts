// Run-time indexes without indirect access: a formula if the cells have one, and otherwise a binary search.

import { wrap16 } from "../../bytecode/machine.js";
import { constantOf, isAccess, sameOperand } from "../../ir/def-use.js";
import { constant, type Load, newBlock, type Operand, type Store, type TaskCode, use } from "../../ir/ir.js";
import { isStable } from "../../ir/purity.js";
import { indexRangeOf } from "../../ir/value-ranges.js";
import { replaceStatements, type Writer } from "../../ir/writer.js";
import { probeOf } from "../apply-ranges.js";

/** Neighbouring cells that hold the same, from the position of the first. */
interface Run {
  readonly from: number;
  readonly cell: Operand;
}

export function runsOf(access: Load | Store): Run[] {
  const { min, max } = indexRangeOf(new Map(), access);
  const cells = (access.kind === "load" ? access.cells : access.cells.map(use)).slice(min, max + 1);
  return cells.flatMap((cell, at) => (at > 0 && sameOperand(cell, cells[at - 1]) ? [] : [{ from: min + at, cell }]));
}

/** The step from each number to the next, if it is always the same. */
export function strideOf(numbers: readonly (number | undefined)[]): number | undefined {
  const [first, second = first] = numbers;
  if (first === undefined || second === undefined) return undefined;
  return numbers.every((number, at) => number === first + at * (second - first)) ? second - first : undefined;
}

/** `first + index * stride`. */
export function emitLinear(writer: Writer, index: Operand, first: number, stride: number): Operand {
  const scaled = stride === 1 ? index : writer.compute("multiply", [index, constant(wrap16(stride))]);
  return first === 0 ? scaled : writer.compute("add", [scaled, constant(wrap16(first))]);
}

export function computeLinearTables(task: TaskCode): boolean {
  return replaceStatements(task, (statement, writer) => {
    if (statement.kind !== "load") return false;
    const values = statement.cells.map(constantOf);
    const first = values[0];
    const stride = strideOf(values);
    if (first === undefined || stride === undefined) return false;
    for (const probe of probeOf(statement)) writer.emit(probe);
    writer.assign(statement.target, "set", [emitLinear(writer, statement.operands[0], first, stride)]);
    return true;
  });
}

export function searchTables(task: TaskCode): boolean {
  return replaceStatements(task, (statement, writer) => {
    if (!isAccess(statement) || statement.isIndirect) return false;
    for (const probe of probeOf(statement)) writer.emit(probe);
    if (statement.kind === "load") load(statement, writer);
    else store(statement, writer);
    return true;
  });
}

/** `finish` writes the code for these runs and says so, or leaves them to be halved again. */
function search(writer: Writer, access: Load | Store, finish: (runs: readonly Run[]) => boolean): void {
  const done = newBlock();
  const visit = (runs: readonly Run[]): void => {
    if (finish(runs)) return;
    // An even number goes to the lower half, as loads finish two at a time.
    const middle = Math.min(2 * Math.ceil(runs.length / 4), runs.length - 1);
    const upper = newBlock();
    writer.require(access.operands[0], "<", constant(runs[middle].from), upper);
    visit(runs.slice(0, middle));
    writer.jump(done, upper);
    visit(runs.slice(middle));
  };
  visit(runsOf(access));
  writer.jump(done);
}

function load(access: Load, writer: Writer): void {
  const result = writer.variable();
  search(writer, access, (runs) => {
    // Of two cells, the first is loaded speculatively, which saves a jump.
    if (runs.length > (isStable(runs[0].cell) ? 2 : 1)) return false;
    writer.assign(result, "set", [runs[0].cell]);
    const other = runs.at(1);
    if (other)
      writer.when(access.operands[0], ">=", constant(other.from), () => writer.assign(result, "set", [other.cell]));
    return true;
  });
  writer.assign(access.target, "set", [use(result)]);
}

function store(access: Store, writer: Writer): void {
  search(writer, access, (runs) => {
    if (runs.length === 1) writer.assign(access.cells[runs[0].from], "set", [access.operands[1]]);
    return runs.length === 1;
  });
}
