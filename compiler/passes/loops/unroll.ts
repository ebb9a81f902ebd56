// Writes out each turn of a short loop where that is about as small, as when it makes an array's indexes constant.

import { addTo } from "../../../common/add-to.js";
import { ASSIGN_BYTES, bytesOf, JUMP_BYTES, pricesOf } from "../../ir/cost.js";
import { nextBlocks, stepsIn } from "../../ir/graph.js";
import { type Block, copiedBy, goto, isAccess, redirect, type Step, type TaskCode } from "../../ir/ir.js";
import { disowned } from "../../ir/origin.js";
import { isPure } from "../../ir/purity.js";
import { type Facts, factsAlong, joinFacts, stepForward } from "../../ir/value-ranges.js";
import type { Plan } from "../../plan.js";
import { simplifyStatement } from "../apply-ranges.js";
import { type CountingLoop, countingLoops } from "./counting.js";

const MAX_TURNS = 64;
/** However much time it saves, a loop grows by no more than this. */
const MAX_GROWTH_BYTES = 12;
/** What the firmware's own counting saves on an update and a test. */
const COUNT_DOWN_SAVING = 8;

export function unrollLoops(task: TaskCode, plan: Plan): boolean {
  const candidates = countingLoops(task).filter(
    ({ isInnermost, turns = Number.POSITIVE_INFINITY }) => isInnermost && turns <= MAX_TURNS,
  );
  if (candidates.length === 0) return false;
  const prices = pricesOf(task, plan.speed);
  const chosen = candidates.filter((counting) => {
    const { loop, usesCounter } = counting;
    const rolled = stepsIn(loop).reduce(
      (sum, step) => sum + bytesFor(step, plan),
      ASSIGN_BYTES - (usesCounter ? 0 : COUNT_DOWN_SAVING),
    );
    return fitsUnrolled(counting, rolled + Math.min(2 * prices.at(loop.header), MAX_GROWTH_BYTES), plan);
  });
  for (const counting of chosen) unroll(task, counting);
  return chosen.length > 0;
}

function bytesFor(step: Step, { target }: Plan): number {
  if (step.kind === "goto") return JUMP_BYTES / 2;
  if (target === "rcx1" || !isAccess(step)) return bytesOf(step);
  const constants = step.kind === "load" ? step.cells.filter(({ kind }) => kind === "constant").length : 0;
  return (2 + constants) * ASSIGN_BYTES;
}

/** Runs the loop on ranges, turn by turn, and counts what would not fold away. */
function fitsUnrolled({ loop, facts: start, turns = 0 }: CountingLoop, budget: number, plan: Plan): boolean {
  const ways = new Map<Block, Facts[]>([[loop.header, [start]]]);
  let bytes = 0;
  for (let turn = 0; turn < turns && bytes <= budget; turn++) {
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

/** The loop's own blocks become the first turn. */
function unroll(task: TaskCode, { loop, latch, test, staysIfTrue, turns = 0 }: CountingLoop): void {
  // One turn's store may go while another's stays, and a debugger could not tell them apart.
  for (const block of loop.nodes) block.statements = block.statements.map(disowned);
  let next = staysIfTrue ? test.ifFalse : test.ifTrue;
  for (let turn = turns - 1; turn > 0; turn--) {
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
