// Fully unrolls a short loop where that is about as small, as when it makes an array's indexes constant.

import { addTo } from "../../../common/add-to.js";
import { ASSIGN_BYTES, bytesOf, costModelOf, JUMP_BYTES } from "../../ir/cost-model.js";
import { copiedBy, isAccess } from "../../ir/def-use.js";
import { nextBlocks, stepsIn } from "../../ir/graph.js";
import { type Block, goto, redirect, type Step, type TaskCode } from "../../ir/ir.js";
import { withoutStore } from "../../ir/origin.js";
import { isPure } from "../../ir/purity.js";
import { type Facts, factsAlong, joinFacts, stepForward } from "../../ir/value-ranges.js";
import type { Plan } from "../../plan.js";
import { simplifyStatement } from "../apply-ranges.js";
import { type CountedLoop, countedLoops } from "./counted-loops.js";

const MAX_TRIP_COUNT = 64;
/** However much time it saves, a loop grows by no more than this. */
const MAX_GROWTH_BYTES = 12;
/** What the firmware's own counting saves on an update and a test. */
const COUNT_DOWN_SAVING = 8;

export function unrollLoops(task: TaskCode, plan: Plan): boolean {
  const candidates = countedLoops(task).filter(
    ({ isInnermost, tripCount = Number.POSITIVE_INFINITY }) => isInnermost && tripCount <= MAX_TRIP_COUNT,
  );
  if (candidates.length === 0) return false;
  const costs = costModelOf(task, plan.speed);
  const chosen = candidates.filter((counted) => {
    const { loop, usesCounter } = counted;
    const overhead = ASSIGN_BYTES - (usesCounter ? 0 : COUNT_DOWN_SAVING);
    const rolled = stepsIn(loop).reduce((sum, step) => sum + bytesFor(step, plan), overhead);
    return fitsUnrolled(counted, rolled + Math.min(2 * costs.at(loop.header), MAX_GROWTH_BYTES), plan);
  });
  for (const counted of chosen) unroll(task, counted);
  return chosen.length > 0;
}

function bytesFor(step: Step, { target }: Plan): number {
  if (step.kind === "goto") return JUMP_BYTES / 2;
  if (target === "rcx1" || !isAccess(step)) return bytesOf(step);
  const constants = step.kind === "load" ? step.cells.filter(({ kind }) => kind === "constant").length : 0;
  return (2 + constants) * ASSIGN_BYTES;
}

/** Runs the loop on ranges, one iteration at a time, and counts what would not fold away. */
function fitsUnrolled({ loop, facts: start, tripCount = 0 }: CountedLoop, budget: number, plan: Plan): boolean {
  const ways = new Map<Block, Facts[]>([[loop.header, [start]]]);
  let bytes = 0;
  for (let iteration = 0; iteration < tripCount && bytes <= budget; iteration++) {
    for (const block of loop.nodes) {
      const arriving = ways.get(block);
      if (!arriving) continue;
      ways.delete(block);
      const facts = joinFacts(arriving, arriving[0].keys());
      for (const statement of block.statements) {
        for (const left of simplifyStatement(facts, statement)) {
          const folds = isPure(left) && copiedBy(left)?.kind === "constant";
          if (!folds) bytes += bytesFor(left, plan);
        }
        stepForward(facts, statement);
      }
      const along = factsAlong(facts, block.exit);
      if (!along.includes(undefined)) bytes += bytesFor(block.exit, plan);
      for (const [position, next] of nextBlocks(block).entries()) {
        const way = along[position];
        if (way) addTo(ways, next, way);
      }
    }
  }
  return bytes <= budget;
}

/** The loop's own blocks become the first iteration. */
function unroll(task: TaskCode, { loop, latch, test, staysIfTrue, tripCount = 0 }: CountedLoop): void {
  // One iteration's store may be dropped while another's stays, and a debugger could not tell them apart.
  for (const block of loop.nodes) block.statements = block.statements.map(withoutStore);
  let next = staysIfTrue ? test.ifFalse : test.ifTrue;
  for (let iteration = tripCount - 1; iteration > 0; iteration--) {
    const copies = new Map(
      [...loop.nodes].map((block) => [block, { ...block, statements: block.statements.map((it) => ({ ...it })) }]),
    );
    for (const [block, copy] of copies) {
      copy.exit = block === latch ? goto(next, test.origin) : redirect({ ...block.exit }, (it) => copies.get(it) ?? it);
    }
    task.blocks.push(...copies.values());
    next = copies.get(loop.header) ?? next;
  }
  latch.exit = goto(next, test.origin);
}
