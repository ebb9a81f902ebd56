// Looks through variables to how they were computed: for their copies and constants, for results that are at hand
// already, and for steps that can be done as one.

import { lazily } from "../../common/lazily.js";
import { predecessorsIn } from "../ir/graph.js";
import {
  type Assignment,
  constant,
  constantOf,
  copiedBy,
  type Exit,
  type Operand,
  readsOf,
  type Statement,
  type Step,
  set,
  stepsOf,
  type TaskCode,
  use,
  type Variable,
  variableOf,
} from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { disowned } from "../ir/origin.js";
import { isPure } from "../ir/purity.js";
import { mayOverflow, overlap, rangeOf } from "../ir/range.js";
import { mapOperands, updateBlock } from "../ir/rewrite.js";
import type { Plan } from "../plan.js";
import { asDivisibilityMask, combine, distributeDivision, linearFormOf, throughOffset } from "./algebra.js";
import { compareEarlier } from "./comparisons.js";
import { type Definitions, withDefinitions } from "./definitions.js";
import { withoutPowerClamp } from "./power-clamp.js";

/** How often a variable is read: in all, by tests of order, and by tests against zero. */
type Uses = Record<"all" | "orderings" | "zeroTests", number>;
const UNUSED: Readonly<Uses> = { all: 0, orderings: 0, zeroTests: 0 };

function usesIn(task: TaskCode): Map<Variable, Uses> {
  const uses = new Map<Variable, Uses>();
  for (const step of stepsOf(task)) {
    const isEquality = step.kind === "branch" && (step.relation === "==" || step.relation === "!=");
    for (const variable of readsOf(step)) {
      const counts = uses.get(variable) ?? { ...UNUSED };
      counts.all++;
      if (step.kind === "branch" && !isEquality) counts.orderings++;
      if (isEquality && step.operands.some((it) => constantOf(it) === 0)) counts.zeroTests++;
      uses.set(variable, counts);
    }
  }
  return uses;
}

export function propagate(task: TaskCode, plan: Plan): boolean {
  const uses = usesIn(task);
  const liveness = lazily(() => new Liveness(task));
  const predecessors = predecessorsIn(task);
  /** Remainders that became masks. Only their being zero is kept, so their old ranges are wrong. */
  const maskedVariables = new Set<Variable | undefined>();
  let changed = false;

  withDefinitions(task, (block, definitions) => {
    /** Skipping a step pays only if it then goes. */
    const soleDefinition = (operand: Operand): Assignment | undefined => {
      const definition = definitions.of(operand);
      return definition && uses.get(definition.target)?.all === 1 ? definition : undefined;
    };
    const improve = (statement: Statement): Statement => {
      if (statement.kind === "probe") return throughOffset(statement, definitions);
      if (statement.kind === "effect") return withoutPowerClamp(statement, definitions, plan.target);
      if (statement.kind !== "assign" || statement.op === "set" || statement.op === "forget") return statement;
      const { all, zeroTests } = uses.get(statement.target) ?? UNUSED;
      const masked = all === zeroTests && isPure(statement) ? asDivisibilityMask(disowned(statement)) : undefined;
      if (masked) maskedVariables.add(masked.target);
      const combined = masked ?? combine(statement, soleDefinition) ?? statement;
      const earlier = plan.spendsVariables && combined.op !== "set" ? definitions.like(combined) : undefined;
      return earlier ? set(statement.target, use(earlier.target), combined.origin) : combined;
    };

    const statements: Statement[] = [];
    for (const original of block.statements) {
      const current = withOriginals(original, definitions);
      const distributed = current.kind === "assign" ? distributeDivision(current, soleDefinition) : undefined;
      for (const statement of distributed ?? [improve(current)]) {
        const restated = restateCopies(statement, definitions);
        definitions.pass(statement);
        for (const definition of restated) definitions.add(definition);
        statements.push(statement);
      }
    }
    const exit = withOriginals(withoutRanges(block.exit, maskedVariables), definitions);
    if (updateBlock(block, statements, exit)) changed = true;
    if (exit.kind !== "branch") return;
    const { ifTrue, ifFalse } = exit;
    block.exit = compareEarlier(exit, (operand) => {
      const definition = definitions.of(operand);
      if (!definition) return undefined;
      const { target } = definition;
      const { all, orderings } = uses.get(target) ?? UNUSED;
      if (all === 1 || all === orderings) return definition;
      const needing = [ifTrue, ifFalse].filter((next) => liveness().before(next).has(target));
      const sinks =
        needing.length === 1 && predecessors.get(needing[0])?.length === 1 && block.statements.includes(definition);
      const live = liveness().after(block);
      return sinks || readsOf(definition).every((variable) => live.has(variable)) ? definition : undefined;
    });
    changed ||= block.exit !== exit;
  });
  if (maskedVariables.size > 0)
    for (const block of task.blocks) block.exit = withoutRanges(block.exit, maskedVariables);
  return changed;
}

function withoutRanges(exit: Exit, variables: ReadonlySet<Variable | undefined>): Exit {
  return mapOperands(exit, (it) => (it.kind === "variable" && variables.has(it.variable) ? use(it.variable) : it));
}

function withOriginals<Kind extends Step>(step: Kind, definitions: Definitions): Kind {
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
