// Moves computations to where they run less often: out of loops, and into the one branch that needs them.

import { lazily } from "../../common/lazily.js";
import { ASSIGN_BYTES, pricesOf } from "../ir/cost.js";
import {
  addPreheader,
  type BlockLoop,
  hasOneEntry,
  hasOneWayIn,
  loopsOf,
  predecessorsIn,
  stepsIn,
} from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  copiedBy,
  type Load,
  readsOf,
  type Statement,
  type TaskCode,
  type Variable,
  writesOf,
} from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { displaced } from "../ir/origin.js";
import { isPure, touchesPlaced } from "../ir/purity.js";
import { includes, mayOverflow, rangeOf } from "../ir/range.js";
import { changeEach, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";

const isMovable = (statement: Statement): statement is Assignment | Load =>
  isPure(statement) && statement.operands.length > 0 && !touchesPlaced(statement);

export function sinkComputations(task: TaskCode): boolean {
  const predecessors = predecessorsIn(task);
  const liveness = lazily(() => new Liveness(task));
  return changeEach(task.blocks, (block) => {
    const { exit } = block;
    if (exit.kind !== "branch" || exit.ifTrue === exit.ifFalse || !block.statements.some(isMovable)) return false;
    const arms = [exit.ifTrue, exit.ifFalse].map((next) => ({ next, needs: new Set(liveness().before(next)) }));
    const [readLater, writtenLater] = [new Set(readsOf(exit)), new Set<Variable>()];
    const staying = block.statements.toReversed().filter((statement) => {
      const reads = readsOf(statement);
      const isFree =
        isMovable(statement) &&
        !readLater.has(statement.target) &&
        ![statement.target, ...reads].some((it) => writtenLater.has(it));
      const needing = isFree ? arms.filter(({ needs }) => needs.has(statement.target)) : [];
      // Its operands then live on in its result's stead, so there must not be more of them.
      const addsValues = needing.some(({ needs }) => new Set(reads.filter((it) => !needs.has(it))).size > 1);
      if (needing.length === 1 && !addsValues && hasOneWayIn(task, predecessors, needing[0].next)) {
        needing[0].next.statements.unshift(displaced(statement));
        for (const variable of reads) needing[0].needs.add(variable);
        return false;
      }
      for (const variable of reads) readLater.add(variable);
      for (const variable of writesOf(statement)) writtenLater.add(variable);
      return true;
    });
    return updateBlock(block, staying.reverse());
  });
}

export function hoistInvariants(task: TaskCode, { speed }: Plan): boolean {
  const loops = loopsOf(task);
  if (!loops.some(({ nodes }) => [...nodes].some(({ statements }) => statements.some(isMovable)))) return false;
  const [predecessors, liveness, prices] = [predecessorsIn(task), new Liveness(task), pricesOf(task, speed)];
  // Outer loops first, so that a computation goes as far out as it can.
  return changeEach(loops, (loop) => {
    if (!hasOneEntry(loop, predecessors)) return false;
    // A result that is kept may need a copy where it is used.
    const blocks = [...loop.nodes].filter((block) => prices.at(block) > ASSIGN_BYTES / 2);
    const hoisted = takeInvariants(loop, blocks, liveness.before(loop.header));
    if (hoisted.length > 0) addPreheader(task, loop).statements = hoisted.map(displaced);
    return hoisted.length > 0;
  });
}

function takeInvariants(loop: BlockLoop, blocks: readonly Block[], liveAtHeader: ReadonlySet<Variable>): Statement[] {
  const writes = new Map<Variable, number>();
  for (const variable of stepsIn(loop).flatMap(writesOf)) writes.set(variable, (writes.get(variable) ?? 0) + 1);
  const hoisted: Statement[] = [];
  for (const block of blocks) {
    block.statements = block.statements.filter((statement) => {
      if (!isMovable(statement) || copiedBy(statement)) return true;
      const { target } = statement;
      if (writes.get(target) !== 1 || liveAtHeader.has(target) || readsOf(statement).some((it) => writes.has(it)))
        return true;
      // Run where the program would not have, it must not make the simulator warn.
      const isSure = block === loop.header;
      if (!isSure && mayFail(statement)) return true;
      const operands = statement.operands.map((it) => (it.kind === "variable" ? { ...it, range: undefined } : it));
      hoisted.push(isSure ? statement : { ...statement, operands, checks: undefined });
      writes.delete(target);
      return false;
    });
  }
  return hoisted;
}

function mayFail(statement: Assignment | Load): boolean {
  if (statement.kind === "load") return true;
  const { checks = [], operands } = statement;
  return checks.some(({ kind }) => (kind === "overflow" ? mayOverflow(statement) : includes(rangeOf(operands[1]), 0)));
}
