// An array that a loop is about to fill needs no first values.

import { readsOf, statementsOf, variableOf } from "../../ir/def-use.js";
import { addPreheader, stepsIn } from "../../ir/graph.js";
import { forget, type TaskCode, use, type Variable } from "../../ir/ir.js";
import { isPrivate } from "../../ir/purity.js";
import { changeEach } from "../../ir/rewrite.js";
import { rangeIn } from "../../ir/value-ranges.js";
import { type CountedLoop, countedLoops } from "./counted-loops.js";

export function forgetFilledArrays(task: TaskCode): boolean {
  if (!statementsOf(task).some(({ kind }) => kind === "store")) return false;
  return changeEach(countedLoops(task).reverse(), (counted) => {
    const cells = filledBy(counted);
    if (cells.length > 0) addPreheader(task, counted.loop).statements = cells.map(forget);
    return cells.length > 0;
  });
}

function filledBy({ loop, latch, update, counter, step, tripCount, facts, hasOtherExits }: CountedLoop): Variable[] {
  const steps = stepsIn(loop);
  if (tripCount === undefined || hasOtherExits || steps.some(({ kind }) => kind === "guard")) return [];
  const read = new Set(steps.flatMap(readsOf));
  const start = rangeIn(facts, use(counter)).min;
  const inEveryIteration = [
    ...(loop.header === latch ? [] : loop.header.statements),
    ...latch.statements.slice(0, latch.statements.indexOf(update)),
  ];
  return inEveryIteration.flatMap((statement) => {
    if (statement.kind !== "store" || variableOf(statement.operands[0]) !== counter) return [];
    const isReached = (at: number): boolean =>
      Number.isInteger((at - start) / step) && (at - start) / step >= 0 && (at - start) / step < tripCount;
    return statement.cells.filter((cell, at) => isReached(at) && isPrivate(cell) && !read.has(cell));
  });
}
