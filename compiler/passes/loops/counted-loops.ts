// Recognises counted loops, which step an induction variable toward a bound.

import { innermostLoops } from "../../../common/graph-loops.js";
import { MAX_INT } from "../../bytecode/machine.js";
import { constantOf, readsOf, variableOf, writesOf } from "../../ir/def-use.js";
import { holds, mirrored, negated } from "../../ir/fold.js";
import { type BlockLoop, hasOneEntry, loopsOf, nextBlocks, predecessorsIn, stepsIn } from "../../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  type Operand,
  type Relation,
  type TaskCode,
  use,
  type Variable,
} from "../../ir/ir.js";
import { isPure, isStable } from "../../ir/purity.js";
import { ANY, includes, soleValue } from "../../ir/range.js";
import { type Facts, rangeIn, ValueRanges } from "../../ir/value-ranges.js";
import { linearFormOf } from "../algebra.js";

/** The loop continues while `counter relation bound`. */
interface Induction {
  readonly loop: BlockLoop;
  readonly counter: Variable;
  readonly step: number;
  readonly relation: Relation;
  readonly bound: Operand;
  /** The one block that leads back to the header. It holds the update. */
  readonly latch: Block;
  readonly update: Assignment;
  /** The latch, or else a header that holds nothing but the test. */
  readonly tester: Block;
  readonly test: Branch;
  readonly staysIfTrue: boolean;
}

export interface CountedLoop extends Induction {
  /** What holds as the loop is entered. */
  readonly facts: Facts;
  /** Known if it is constant and the test is at the end. Other exits may cut it short. */
  readonly tripCount: number | undefined;
  readonly isInnermost: boolean;
  readonly hasOtherExits: boolean;
  /** Whether the loop reads the counter for more than counting. */
  readonly usesCounter: boolean;
}

/** Inner loops come before those around them. */
export function countedLoops(task: TaskCode): CountedLoop[] {
  const loops = loopsOf(task);
  const predecessors = predecessorsIn(task);
  const innermost = innermostLoops(loops);
  const inductions = loops.toReversed().flatMap((loop) => {
    const latches = predecessors.get(loop.header)?.filter((from) => loop.nodes.has(from)) ?? [];
    if (latches.length !== 1 || innermost.get(latches[0]) !== loop || !hasOneEntry(loop, predecessors)) return [];
    const testers = loop.header.statements.length === 0 ? [latches[0], loop.header] : latches;
    return testers.flatMap((tester) => inductionOf(loop, latches[0], tester) ?? []).slice(0, 1);
  });
  if (inductions.length === 0) return [];
  const ranges = new ValueRanges(task);
  return inductions.flatMap((induction): CountedLoop[] => {
    const { loop, tester, counter, update, test } = induction;
    const facts = ranges.arriving(loop.header, (from) => !loop.nodes.has(from));
    if (!facts) return [];
    const leaves = (block: Block): boolean => nextBlocks(block).some((next) => !loop.nodes.has(next));
    const tripCount = tripCountOf(induction, facts);
    const isInnermost = !loops.some(({ parent }) => parent === loop);
    const hasOtherExits = [...loop.nodes].some((block) => block !== tester && leaves(block));
    const usesCounter = stepsIn(loop).some((it) => it !== update && it !== test && readsOf(it).includes(counter));
    return [{ ...induction, facts, tripCount, isInnermost, hasOtherExits, usesCounter }];
  });
}

function inductionOf(loop: BlockLoop, latch: Block, tester: Block): Induction | undefined {
  const test = tester.exit;
  if (test.kind !== "branch" || !test.operands.every(isStable)) return undefined;
  const staysIfTrue = loop.nodes.has(test.ifTrue);
  if (staysIfTrue && loop.nodes.has(test.ifFalse)) return undefined;
  const stays = staysIfTrue ? test.relation : negated(test.relation);
  const writes = stepsIn(loop).flatMap(writesOf);
  for (const update of latch.statements) {
    if (update.kind !== "assign" || !isPure(update) || update.target.fixed !== undefined) continue;
    const counter = update.target;
    const form = linearFormOf(update);
    const position = test.operands.findIndex((operand) => variableOf(operand) === counter);
    if (form?.sign !== 1 || form.offset === 0 || variableOf(form.operand) !== counter || position < 0) continue;
    // Its range at the test need not hold before the loop.
    const tested = test.operands[1 - position];
    const bound = tested.kind === "variable" ? use(tested.variable) : tested;
    const changes = writes.filter((variable) => variable === counter || variable === variableOf(bound));
    if (changes.length > 1 || variableOf(bound) === counter) continue;
    const relation = position === 0 ? stays : mirrored(stays);
    return { loop, counter, step: form.offset, relation, bound, latch, update, tester, test, staysIfTrue };
  }
  return undefined;
}

function tripCountOf({ counter, step, relation, bound, tester, latch }: Induction, facts: Facts): number | undefined {
  const start = soleValue(rangeIn(facts, use(counter)));
  const limit = constantOf(bound);
  if (start === undefined || limit === undefined || tester !== latch) return undefined;
  for (let tripCount = 1; tripCount <= MAX_INT && includes(ANY, start + tripCount * step); tripCount++) {
    if (!holds(relation, start + tripCount * step, limit)) return tripCount;
  }
  return undefined;
}
