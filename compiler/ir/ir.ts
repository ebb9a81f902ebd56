// The control-flow IR: each task is a list of blocks of three-address statements over unlimited variables.
import type { SourceName } from "../bytecode/machine.js";
import type { OpName } from "../bytecode/opcodes.js";
import type { Span } from "../diagnostics/diagnostic.js";

export interface Variable {
  readonly id: number;
  /** A timer is allocated like a variable. Setting it to 0 clears it, and reading it gives tenths. */
  readonly storage: "variable" | "timer";
  readonly origin: Span;
  name?: string;
  /** Another task or the host can see it, so it has a place of its own and every access counts. */
  volatile?: boolean;
  /** It must not be a task-local. */
  global?: boolean;
  /** The brick's variable that it must be. */
  fixed?: number;
}

export type Operand =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "reading"; readonly source: SourceName; readonly argument: number };

export type UnaryOp = "set" | "abs" | "sign";
export type BinaryOp = "add" | "subtract" | "multiply" | "divide" | "and" | "or";
export type Relation = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** Operands are read from left to right. */
interface Step {
  readonly operands: readonly Operand[];
  /** Absent for set-up code. */
  readonly origin?: Span;
}

export interface Assignment extends Step {
  readonly kind: "assign";
  readonly op: UnaryOp | BinaryOp;
  readonly target: Variable;
}

/** An instruction that changes no variable: its literal arguments, and at most one operand. */
export interface Effect extends Step {
  readonly kind: "effect";
  readonly op: OpName;
  readonly literals: readonly number[];
}

export type Statement = Assignment | Effect;

export interface Branch extends Step {
  readonly kind: "branch";
  readonly relation: Relation;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
}

export type Exit =
  Branch | (Step & { readonly kind: "goto"; readonly target: Block }) | (Step & { readonly kind: "stop" | "stopAll" });

export interface Block {
  readonly id: number;
  statements: Statement[];
  exit: Exit;
}

export interface TaskCode {
  readonly number: number;
  readonly name: string;
  readonly origin: Span;
  /** In the order in which they are laid out. The first is the entry. */
  blocks: Block[];
}

export interface Unit {
  readonly tasks: readonly TaskCode[];
  /** The names of the exported shared variables, in the order of their places. */
  readonly shared: readonly string[];
  readonly datalogSize: number;
  newVariable(origin: Span): Variable;
}

export const constant = (value: number): Operand => ({ kind: "constant", value });
export const use = (variable: Variable): Operand => ({ kind: "variable", variable });
export const goto = (target: Block, origin: Span | undefined): Exit => ({ kind: "goto", target, operands: [], origin });

export function set(target: Variable, value: Operand, origin?: Span): Assignment {
  return { kind: "assign", op: "set", target, operands: [value], origin };
}

export function effect(op: OpName, literals: readonly number[], operands: readonly Operand[] = []): Effect {
  return { kind: "effect", op, literals, operands };
}

export function successors(exit: Exit): readonly Block[] {
  if (exit.kind === "branch") return [exit.ifTrue, exit.ifFalse];
  return exit.kind === "goto" ? [exit.target] : [];
}

export function variableOf(operand: Operand): Variable | undefined {
  return operand.kind === "variable" ? operand.variable : undefined;
}

export function assignsTo(statement: Statement, variable: Variable): boolean {
  return statement.kind === "assign" && statement.target === variable;
}

/** A variable that only its own task's statements change or see. Passes may do as they like with it. */
export function isPrivate(variable: Variable): boolean {
  return !variable.volatile && variable.storage === "variable";
}

/** Whether reading it twice, later or not at all makes no difference. */
export function isStable(operand: Operand): boolean {
  return operand.kind === "constant" || (operand.kind === "variable" && isPrivate(operand.variable));
}

/** Every variable that a task reads or writes, in order of appearance. */
export function variablesOf({ blocks }: TaskCode): Set<Variable> {
  const variables = new Set<Variable>();
  for (const step of blocks.flatMap((block) => [...block.statements, block.exit])) {
    for (const operand of step.operands) if (operand.kind === "variable") variables.add(operand.variable);
    if (step.kind === "assign") variables.add(step.target);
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
