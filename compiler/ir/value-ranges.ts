// Value range analysis: abstract interpretation on intervals, with widening at loop headers.

import { addTo } from "../../common/add-to.js";
import { memoised } from "../../common/memoise.js";
import { MAX_INT, MIN_INT } from "../bytecode/machine.js";
import { constantOf, variableOf } from "./def-use.js";
import { mirrored, negated } from "./fold.js";
import { blocksInOrder, loopsOf, loopWritesIn, nextBlocks, type Predecessors, predecessorsIn } from "./graph.js";
import type { Block, Load, Operand, Range, Relation, Statement, Store, TaskCode, Terminator, Variable } from "./ir.js";
import { Liveness } from "./liveness.js";
import { isPrivate } from "./purity.js";
import { ANY, narrowed, overlap, rangeOf, resultRange, union, within } from "./range.js";

/** A variable that is not listed may hold anything. */
export type Facts = Map<Variable, Range>;

/** A range that grows in a loop is widened to the next of these, or of the constants that it is compared with. */
const THRESHOLDS: readonly number[] = [MIN_INT, MIN_INT + 1, -1024, -1, 0, 255, 1023, 16383, MAX_INT - 1, MAX_INT];
/** After this many widenings of one loop, a range that still grows is widened to the limit. */
const MAX_WIDENINGS = 24;

export function rangeIn(facts: Facts, operand: Operand): Range {
  const variable = variableOf(operand);
  const known = variable && (isPrivate(variable) ? facts.get(variable) : variable.range);
  return known ? (overlap(known, rangeOf(operand)) ?? known) : rangeOf(operand);
}

/** The positions of the cells that an access may choose. An index outside them all has no defined result. */
export function indexRangeOf(facts: Facts, { cells, operands, isIndirect }: Load | Store): Range {
  const all = { min: 0, max: cells.length - 1 };
  return (!isIndirect && overlap(all, rangeIn(facts, operands[0]))) || all;
}

/** The range of what an assignment or a load gives, or of what a store writes. */
export function resultIn(facts: Facts, statement: Statement): Range {
  const rangesOf = (operands: readonly Operand[]): Range[] => operands.map((it) => rangeIn(facts, it));
  if (statement.kind === "assign") return resultRange(statement.op, rangesOf(statement.operands));
  if (statement.kind !== "load") return statement.kind === "store" ? rangeIn(facts, statement.operands[1]) : ANY;
  const { min, max } = indexRangeOf(facts, statement);
  return rangesOf(statement.cells.slice(min, max + 1)).reduce(union);
}

/** Turns the facts before a statement into those after it. */
export function stepForward(facts: Facts, statement: Statement): void {
  if (statement.kind === "effect" || statement.kind === "probe") return;
  const result = resultIn(facts, statement);
  if (statement.kind !== "store") {
    if (result === ANY) facts.delete(statement.target);
    else facts.set(statement.target, result);
    return;
  }
  const { min, max } = indexRangeOf(facts, statement);
  for (const cell of statement.cells.slice(min, max + 1)) facts.set(cell, union(facts.get(cell) ?? ANY, result));
}

/** The facts on the edge to each successor, or none if that edge is never taken. They may share the given map. */
export function factsAlong(facts: Facts, exit: Terminator): (Facts | undefined)[] {
  if (exit.kind !== "branch") return [facts, facts];
  return [factsWhere(facts, exit.operands, exit.relation), factsWhere(facts, exit.operands, negated(exit.relation))];
}

function factsWhere(facts: Facts, operands: readonly Operand[], relation: Relation): Facts | undefined {
  const left = rangeIn(facts, operands[0]);
  const right = rangeIn(facts, operands[1]);
  const sides = [narrowed(left, relation, right), narrowed(right, mirrored(relation), left)];
  let result = facts;
  for (let position = 0; position < sides.length; position++) {
    const range = sides[position];
    if (!range) return undefined;
    const variable = variableOf(operands[position]);
    if (!variable) continue;
    const known = result.get(variable);
    if (known?.min !== range.min || known.max !== range.max) result = new Map(result).set(variable, range);
  }
  return result;
}

/** The facts about these variables that hold on all of several edges. */
export function joinFacts(ways: readonly Facts[], variables: Iterable<Variable>): Facts {
  const joined: Facts = new Map();
  for (const variable of variables) {
    let range = ways[0].get(variable);
    for (let way = 1; range && way < ways.length; way++) {
      const other = ways[way].get(variable);
      range = other && union(range, other);
    }
    if (range) joined.set(variable, range);
  }
  return joined;
}

export class ValueRanges {
  readonly liveness: Liveness;
  private readonly atEntry = new Map<Block, Facts>();
  private readonly atExit = new Map<Block, (Facts | undefined)[]>();
  private readonly predecessors: Predecessors;

  constructor(private readonly task: TaskCode) {
    this.liveness = new Liveness(task);
    this.predecessors = predecessorsIn(task);
    const order = blocksInOrder(task);
    const changing = new Map(loopsOf(task).map((loop) => [loop.header, { ...loop, widenings: 0 }]));
    const writes = memoised(() => loopWritesIn(task));
    const limits = memoised(() => comparedConstants(task));

    let hasWidened = false;
    const pending = new Set([order[0]]);
    while (pending.size > 0) {
      for (const block of order) {
        if (!pending.delete(block)) continue;
        const facts = this.arriving(block);
        const old = this.atEntry.get(block);
        const loop = changing.get(block);
        if (!facts || (old && covers(old, facts))) continue;
        const grown = old ? joinFacts([old, facts], old.keys()) : facts;
        hasWidened ||= old !== undefined && loop !== undefined;
        if (old && loop)
          widen(grown, old, (it) => writes()(loop, it), ++loop.widenings > MAX_WIDENINGS ? undefined : limits());
        this.run(block, grown);
        for (const next of nextBlocks(block)) pending.add(next);
      }
    }
    // Widening overshoots where a loop's own tests bound a variable. One more sweep narrows those ranges again.
    if (hasWidened) for (const block of order) this.run(block, this.arriving(block));
  }

  /** A copy, or nothing if the block cannot be reached. */
  before(block: Block): Facts | undefined {
    const facts = this.atEntry.get(block);
    return facts && new Map(facts);
  }

  /** A copy of the facts on the edge to a block's successor at this position. */
  along(block: Block, position: number): Facts | undefined {
    const facts = this.atExit.get(block)?.[position];
    return facts && new Map(facts);
  }

  goesBothWays(block: Block): boolean {
    return this.atExit.get(block)?.includes(undefined) === false;
  }

  /** What holds as a block is entered, from those predecessors that `counts` accepts. */
  arriving(block: Block, counts: (from: Block) => boolean = () => true): Facts | undefined {
    if (block === this.task.blocks[0]) return new Map();
    const ways: Facts[] = [];
    for (const from of this.predecessors.get(block) ?? []) {
      const next = nextBlocks(from);
      for (let position = 0; position < next.length; position++) {
        const facts = next[position] === block && counts(from) && this.atExit.get(from)?.[position];
        if (facts) ways.push(facts);
      }
    }
    return ways.length > 0 ? joinFacts(ways, this.liveness.before(block)) : undefined;
  }

  private run(block: Block, before: Facts | undefined): void {
    if (!before) {
      this.atEntry.delete(block);
      this.atExit.delete(block);
      return;
    }
    this.atEntry.set(block, before);
    const facts = block.statements.length > 0 ? new Map(before) : before;
    for (const statement of block.statements) stepForward(facts, statement);
    this.atExit.set(block, factsAlong(facts, block.exit));
  }
}

function covers(wide: Facts, narrow: Facts): boolean {
  for (const [variable, range] of wide) if (!within(narrow.get(variable) ?? ANY, range)) return false;
  return true;
}

function comparedConstants({ blocks }: TaskCode): Map<Variable, number[]> {
  const limits = new Map<Variable, number[]>();
  for (const { exit } of blocks) {
    for (const [position, operand] of exit.operands.entries()) {
      const variable = variableOf(operand);
      const value = constantOf(exit.operands[1 - position]);
      if (variable && value !== undefined) addTo(limits, variable, value - 1, value, value + 1);
    }
  }
  return limits;
}

function widen(
  facts: Facts,
  old: Facts,
  isWritten: (variable: Variable) => boolean,
  limits: ReadonlyMap<Variable, number[]> | undefined,
): void {
  for (const [variable, { min, max }] of facts) {
    const before = old.get(variable);
    if (!before || (min === before.min && max === before.max) || !isWritten(variable)) continue;
    const steps = limits ? [...THRESHOLDS, ...(limits.get(variable) ?? [])] : [MIN_INT, MAX_INT];
    facts.set(variable, {
      min: min < before.min ? Math.max(...steps.filter((step) => step <= min)) : min,
      max: max > before.max ? Math.min(...steps.filter((step) => step >= max)) : max,
    });
  }
}
