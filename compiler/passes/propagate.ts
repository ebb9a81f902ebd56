// Copy and constant propagation, common subexpression elimination, and algebraic combining of steps.

import { memoised } from "../../common/memoise.js";
import { constantOf, copiedBy, readsOf, stepsByVariable, stepsOf, variableOf } from "../ir/def-use.js";
import { predecessorsIn } from "../ir/graph.js";
import {
  type Assignment,
  constant,
  type Operand,
  type Statement,
  type Step,
  set,
  type TaskCode,
  type Terminator,
  use,
  type Variable,
} from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { withoutStore } from "../ir/origin.js";
import { isPure } from "../ir/purity.js";
import { mayOverflow, overlap, rangeOf } from "../ir/range.js";
import { mapOperands, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";
import { asDivisibilityMask, combine, distributeDivision, foldProbeOffset, linearFormOf } from "./algebra.js";
import { type Definitions, withDefinitions } from "./available-expressions.js";
import { foldComparison } from "./comparisons.js";
import { withoutPowerClamp } from "./power-clamp.js";

const isEquality = (step: Step): boolean =>
  step.kind === "branch" && (step.relation === "==" || step.relation === "!=");
const isOrdering = (step: Step): boolean => step.kind === "branch" && !isEquality(step);
const isZeroTest = (step: Step): boolean => isEquality(step) && step.operands.some((it) => constantOf(it) === 0);

export function propagate(task: TaskCode, plan: Plan): boolean {
  const readers = stepsByVariable(stepsOf(task), readsOf);
  const usesOf = (variable: Variable): Step[] => readers.get(variable) ?? [];
  const liveness = memoised(() => new Liveness(task));
  const predecessors = predecessorsIn(task);
  /** Remainders that became masks. Only their being zero is kept, so their old ranges are wrong. */
  const maskedVariables = new Set<Variable | undefined>();
  let changed = false;

  withDefinitions(task, (block, definitions) => {
    /** Looking through a definition pays only if that leaves it dead. */
    const soleDefinition = (operand: Operand): Assignment | undefined => {
      const definition = definitions.of(operand);
      return definition && usesOf(definition.target).length === 1 ? definition : undefined;
    };
    const improve = (statement: Statement): Statement => {
      if (statement.kind === "probe") return foldProbeOffset(statement, definitions);
      if (statement.kind === "effect") return withoutPowerClamp(statement, definitions, plan.target);
      if (statement.kind !== "assign" || statement.op === "set" || statement.op === "forget") return statement;
      const isOnlyTested = usesOf(statement.target).every(isZeroTest) && isPure(statement);
      const masked = isOnlyTested ? asDivisibilityMask(withoutStore(statement)) : undefined;
      if (masked) maskedVariables.add(masked.target);
      const combined = masked ?? combine(statement, soleDefinition) ?? statement;
      const earlier = plan.spendsVariables && combined.op !== "set" ? definitions.like(combined) : undefined;
      return earlier ? set(statement.target, use(earlier.target), combined.origin) : combined;
    };

    const statements: Statement[] = [];
    for (const original of block.statements) {
      const current = propagateCopies(original, definitions);
      const distributed = current.kind === "assign" ? distributeDivision(current, soleDefinition) : undefined;
      for (const statement of distributed ?? [improve(current)]) {
        const restated = restateCopies(statement, definitions);
        definitions.pass(statement);
        for (const definition of restated) definitions.add(definition);
        statements.push(statement);
      }
    }
    const exit = propagateCopies(withoutRanges(block.exit, maskedVariables), definitions);
    if (updateBlock(block, statements, exit)) changed = true;
    if (exit.kind !== "branch") return;
    const { ifTrue, ifFalse } = exit;
    block.exit = foldComparison(exit, (operand) => {
      const definition = definitions.of(operand);
      if (!definition) return undefined;
      const { target } = definition;
      if (usesOf(target).length === 1 || usesOf(target).every(isOrdering)) return definition;
      const needing = [ifTrue, ifFalse].filter((next) => liveness().before(next).has(target));
      const sinks = needing.length === 1 && predecessors.get(needing[0])?.length === 1;
      const live = liveness().after(block);
      const isFree =
        (sinks && block.statements.includes(definition)) || readsOf(definition).every((it) => live.has(it));
      return isFree ? definition : undefined;
    });
    changed ||= block.exit !== exit;
  });
  if (maskedVariables.size > 0)
    for (const block of task.blocks) block.exit = withoutRanges(block.exit, maskedVariables);
  return changed;
}

function withoutRanges(exit: Terminator, variables: ReadonlySet<Variable | undefined>): Terminator {
  return mapOperands(exit, (it) => (it.kind === "variable" && variables.has(it.variable) ? use(it.variable) : it));
}

function propagateCopies<Kind extends Step>(step: Kind, definitions: Definitions): Kind {
  return mapOperands(step, (operand): Operand => {
    const original = copiedBy(definitions.of(operand));
    if (!original) return operand;
    return original.kind === "variable"
      ? { ...original, range: overlap(rangeOf(original), rangeOf(operand)) }
      : original;
  });
}

/** After `old = n; n = n - 1`, it holds that `old = n + 1`. So `n-- > 0` needs no copy. */
function restateCopies(statement: Statement, definitions: Definitions): Assignment[] {
  if (statement.kind !== "assign" || !isPure(statement)) return [];
  const { target } = statement;
  const form = linearFormOf(statement);
  if (form?.sign !== 1 || variableOf(form.operand) !== target || Math.abs(form.offset) > 1) return [];
  const { min, max } = rangeOf(form.operand);
  const range = mayOverflow(statement) ? undefined : { min: min + form.offset, max: max + form.offset };
  const operands: Operand[] = [{ kind: "variable", variable: target, range }, constant(form.offset)];
  return definitions.copiesOf(target).map((copy) => ({ kind: "assign", op: "subtract", target: copy, operands }));
}
