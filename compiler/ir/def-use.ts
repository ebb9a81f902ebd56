// What steps and tasks read and write.
import { addTo } from "../../common/add-to.js";
import type { Block, Load, Operand, Statement, Step, Store, TaskCode, Variable } from "./ir.js";

export const isAccess = (step: Step): step is Load | Store => step.kind === "load" || step.kind === "store";

/** The cells that are variables. A load's may also be constants. */
export function cellVariablesOf(access: Load | Store): readonly Variable[] {
  return access.kind === "store" ? access.cells : access.cells.flatMap((cell) => variableOf(cell) ?? []);
}

/** The operand that the step copies into its target, if it is a `set`. */
export function copiedBy(step: Step | undefined): Operand | undefined {
  return step?.kind === "assign" && step.op === "set" ? step.operands[0] : undefined;
}

export function variableOf(operand: Operand | undefined): Variable | undefined {
  return operand?.kind === "variable" && !operand.source ? operand.variable : undefined;
}

export function constantOf(operand: Operand | undefined): number | undefined {
  return operand?.kind === "constant" ? operand.value : undefined;
}

export function sameOperand(a: Operand, b: Operand): boolean {
  if (a.kind === "constant") return a.value === constantOf(b);
  return variableOf(a) !== undefined && variableOf(a) === variableOf(b);
}

/** The variable that the step is sure to overwrite. */
export function targetOf(step: Step): Variable | undefined {
  return step.kind === "assign" || step.kind === "load" ? step.target : undefined;
}

export function assignsTo(statement: Statement, variable: Variable): boolean {
  return targetOf(statement) === variable;
}

/** The variables that the step may change. */
export function writesOf(step: Step): readonly Variable[] {
  if (step.kind === "store") return step.cells;
  return step.kind === "assign" || step.kind === "load" ? [step.target] : [];
}

function addVariables(operands: readonly Operand[], variables: Variable[]): Variable[] {
  for (const operand of operands) {
    if (operand.kind !== "variable") continue;
    variables.push(operand.variable);
    if (operand.cells) addVariables(operand.cells, variables);
  }
  return variables;
}

/** The variables whose values the step may need. */
export function readsOf(step: Step): Variable[] {
  const reads = addVariables(step.operands, []);
  return step.kind === "load" ? addVariables(step.cells, reads) : reads;
}

export const statementsOf = ({ blocks }: TaskCode): Statement[] => blocks.flatMap(({ statements }) => statements);

export function stepsOf({ blocks }: Pick<TaskCode, "blocks">): Step[] {
  const steps: Step[] = [];
  for (const { statements, exit } of blocks) {
    for (const statement of statements) steps.push(statement);
    steps.push(exit);
  }
  return steps;
}

/** For each variable, the steps for which `mentionsOf` gives it, once for each mention. */
export function stepsByVariable(
  steps: readonly Step[],
  mentionsOf: (step: Step) => readonly Variable[],
): Map<Variable, Step[]> {
  const index = new Map<Variable, Step[]>();
  for (const step of steps) for (const variable of mentionsOf(step)) addTo(index, variable, step);
  return index;
}

export const readsAndWritesOf = (step: Step): Variable[] => [...readsOf(step), ...writesOf(step)];

/** Every variable that a task reads or writes, in order of appearance. */
export function variablesOf(task: TaskCode): Set<Variable> {
  const variables = new Set<Variable>();
  for (const step of stepsOf(task)) {
    for (const variable of readsOf(step)) variables.add(variable);
    for (const variable of writesOf(step)) variables.add(variable);
  }
  return variables;
}

/** The first statement that assigns to a variable, in the order of layout, and where it stands. */
export function firstStore(
  { blocks }: TaskCode,
  variable: Variable,
): { readonly block: Block; readonly index: number; readonly statement: Statement } | undefined {
  for (const block of blocks) {
    const index = block.statements.findIndex((it) => assignsTo(it, variable));
    if (index >= 0) return { block, index, statement: block.statements[index] };
  }
  return undefined;
}
