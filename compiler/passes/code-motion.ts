// Code motion: hoists invariants out of loops, and sinks a computation into the one branch that needs it.

import { memoised } from "../../common/memoise.js";
import { ASSIGN_BYTES, costModelOf } from "../ir/cost-model.js";
import { copiedBy, readsAndWritesOf, readsOf, stepsByVariable, writesOf } from "../ir/def-use.js";
import {
  addPreheader,
  type BlockLoop,
  hasOneEntry,
  hasSoleEdge,
  loopsOf,
  predecessorsIn,
  stepsIn,
} from "../ir/graph.js";
import type { Assignment, Block, Load, Statement, TaskCode, Variable } from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { withoutScope } from "../ir/origin.js";
import { isPure, touchesFixed } from "../ir/purity.js";
import { includes, mayOverflow, rangeOf } from "../ir/range.js";
import { changeEach, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";

const isMovable = (statement: Statement): statement is Assignment | Load =>
  isPure(statement) && statement.operands.length > 0 && !touchesFixed(statement);

export function sinkComputations(task: TaskCode): boolean {
  const predecessors = predecessorsIn(task);
  const liveness = memoised(() => new Liveness(task));
  return changeEach(task.blocks, (block) => {
    const { exit } = block;
    if (exit.kind !== "branch" || exit.ifTrue === exit.ifFalse || !block.statements.some(isMovable)) return false;
    const arms = [exit.ifTrue, exit.ifFalse].map((next) => ({ next, needs: new Set(liveness().before(next)) }));
    const readLater = new Set(readsOf(exit));
    const writtenLater = new Set<Variable>();
    const staying = block.statements.toReversed().filter((statement) => {
      const reads = readsOf(statement);
      const isFree = isMovable(statement) && !readLater.has(statement.target);
      const isBlocked = readsAndWritesOf(statement).some((it) => writtenLater.has(it));
      const needing = isFree && !isBlocked ? arms.filter(({ needs }) => needs.has(statement.target)) : [];
      // Sinking keeps the operands live in place of the result, which must not raise the register pressure.
      const addsValues = needing.some(({ needs }) => new Set(reads.filter((it) => !needs.has(it))).size > 1);
      if (needing.length === 1 && !addsValues && hasSoleEdge(task, predecessors, needing[0].next)) {
        needing[0].next.statements.unshift(withoutScope(statement));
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
  const predecessors = predecessorsIn(task);
  const liveness = new Liveness(task);
  const costs = costModelOf(task, speed);
  // Outer loops first, so that a computation goes as far out as it can.
  return changeEach(loops, (loop) => {
    if (!hasOneEntry(loop, predecessors)) return false;
    // A result that is kept may need a copy where it is used. A bound does not, and then lets the firmware count.
    const isBound = (block: Block): boolean =>
      block === loop.header && block.statements.every((it) => isMovable(it) && readsOf(block.exit).includes(it.target));
    const blocks = [...loop.nodes].filter((block) => isBound(block) || costs.at(block) > ASSIGN_BYTES / 2);
    const hoisted = takeInvariants(loop, blocks, liveness.before(loop.header));
    if (hoisted.length > 0) addPreheader(task, loop).statements = hoisted.map(withoutScope);
    return hoisted.length > 0;
  });
}

function takeInvariants(loop: BlockLoop, blocks: readonly Block[], liveAtHeader: ReadonlySet<Variable>): Statement[] {
  const writes = stepsByVariable(stepsIn(loop), writesOf);
  const hoisted: Statement[] = [];
  for (const block of blocks) {
    block.statements = block.statements.filter((statement) => {
      if (!isMovable(statement) || copiedBy(statement)) return true;
      const { target } = statement;
      const isSoleValue = writes.get(target)?.length === 1 && !liveAtHeader.has(target);
      if (!isSoleValue || readsOf(statement).some((it) => writes.has(it))) return true;
      // A computation that now runs speculatively must not make the simulator warn.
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
