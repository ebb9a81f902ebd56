// Code hoisting: the statements that begin both arms of a branch are run once, before it.

import { originsOf } from "../bytecode/origins.js";
import { readsOf, sameOperand, targetOf, variableOf } from "../ir/def-use.js";
import { hasSoleEdge, predecessorsIn } from "../ir/graph.js";
import {
  type Block,
  type Branch,
  type Operand,
  type Statement,
  set,
  type TaskCode,
  temporary,
  use,
  type Variable,
} from "../ir/ir.js";
import { withoutScope } from "../ir/origin.js";
import { isPure, isStable, touchesFixed } from "../ir/purity.js";
import { rangeOf, union } from "../ir/range.js";
import { closesRegion } from "../ir/regions.js";
import { changeEach } from "../ir/rewrite.js";

export function mergeHeads(task: TaskCode): boolean {
  const predecessors = predecessorsIn(task);
  return changeEach(task.blocks.toReversed(), (block) => {
    const { exit } = block;
    if (exit.kind !== "branch" || exit.ifTrue === exit.ifFalse || !exit.operands.every(isStable)) return false;
    const arms = [exit.ifTrue, exit.ifFalse];
    return arms.every((arm) => hasSoleEdge(task, predecessors, arm)) && hoist(block, exit, arms);
  });
}

function hoist(block: Block, exit: Branch, arms: readonly Block[]): boolean {
  // An effect between a reading and its test would keep the two from being one instruction.
  const testsReading = block.statements.some(
    (it) => !isPure(it) && readsOf(exit).some((read) => read === targetOf(it)),
  );
  // Each result goes to a new variable, and each arm begins by copying it to its own.
  const results = arms.map(() => new Map<Variable | undefined, Variable>());
  let count = 0;
  for (; arms.every(({ statements }) => count < statements.length); count++) {
    const [first, second] = arms.map(({ statements }, arm) => {
      const statement = statements[count];
      const operands = statement.operands.map((it): Operand => {
        const result = results[arm].get(variableOf(it));
        return result ? { kind: "variable", variable: result, range: rangeOf(it) } : it;
      });
      return { ...statement, operands };
    });
    const shared = areAlike(first, second) && (isPure(first) || !testsReading) ? mergedFrom(first, second) : undefined;
    // Before the test, a computation could not reuse the variable that is tested.
    if (!shared || (shared.kind === "assign" && readsOf(shared).some((it) => readsOf(exit).includes(it)))) break;
    const result = shared.kind === "assign" ? temporary(shared.target.origin) : undefined;
    block.statements.push(shared.kind === "assign" && result ? { ...shared, target: result } : shared);
    for (const [arm, statement] of [first, second].entries()) if (result) results[arm].set(targetOf(statement), result);
  }
  for (const [arm, { statements }] of arms.entries()) {
    const copies = [...results[arm]].flatMap(([own, result]) =>
      own ? [set(own, use(result), statements[0].origin)] : [],
    );
    statements.splice(0, count, ...copies);
  }
  return count > 0;
}

function areAlike(a: Statement, b: Statement): boolean {
  const haveSameOperands =
    a.operands.length === b.operands.length &&
    a.operands.every((it, at) => isStable(it) && sameOperand(it, b.operands[at]));
  if (!haveSameOperands || touchesFixed(a) || touchesFixed(b)) return false;
  if (a.kind === "effect" && b.kind === "effect")
    return a.op === b.op && a.literals.join() === b.literals.join() && !closesRegion(a);
  const isComputation = a.kind === "assign" && a.op !== "set" && a.op !== "forget";
  return isComputation && b.kind === "assign" && a.op === b.op && isPure(a) && isPure(b);
}

/** One statement for both, unless their run-time checks differ. */
function mergedFrom(a: Statement, b: Statement): Statement | undefined {
  const rulesOf = ({ checks = [] }: Statement): string => JSON.stringify(checks.map(({ origin: _, ...rule }) => rule));
  if (rulesOf(a) !== rulesOf(b)) return undefined;
  const operands = a.operands.map((it, at) =>
    it.kind === "variable" ? { ...it, range: union(rangeOf(it), rangeOf(b.operands[at])) } : it,
  );
  const otherOrigins = [...(a.otherOrigins ?? []), ...originsOf(b)];
  // It runs before the test, when neither line is sure to come.
  return withoutScope({ ...a, operands, otherOrigins, checks: [...(a.checks ?? []), ...(b.checks ?? [])] });
}
