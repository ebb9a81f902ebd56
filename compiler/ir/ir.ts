// The control-flow IR: each task is a list of blocks of three-address statements over unlimited variables.

import type { SourceName } from "../bytecode/machine.js";
import type { OpName } from "../bytecode/opcodes.js";
import type { Relation } from "../bytecode/operators.js";
import type { Wording } from "../bytecode/program.js";
import type { FixedType } from "../bytecode/value-type.js";
import type { Span } from "../diagnostics/diagnostic.js";
import type { Helper } from "./helpers.js";
import type { Origin, Watch } from "./origin.js";
import type { Printing } from "./printing.js";

export interface Variable {
  /** The order in which lowering made it. */
  readonly id: number;
  /** A timer is allocated like a variable. Setting it to 0 clears it, and reading it gives tenths. */
  readonly storage: "variable" | "timer";
  readonly origin: Span;
  name?: string;
  /** The key of the declaration that has given it that name. */
  declaration?: string;
  /** Something other than its task can see it, so it has a place of its own and every access must be kept. */
  volatile?: boolean;
  /** A volatile variable that the host, the display or an event uses, so the IR does not show all its accesses. */
  external?: boolean;
  /** A handler may read it after any instruction of its task, so every store must be kept. */
  interruptible?: boolean;
  /** A volatile variable that only takes a value into a sub or out of it, and so needs no place of its own. */
  isPassed?: boolean;
  /** It must not be a task-local. */
  global?: boolean;
  /** For a variable that is not private, the range of all that is ever stored in it. */
  range?: Range;
  /** The number of the brick's variable that it is precoloured with. */
  fixed?: number;
  /** How a debugger reads it, if it is not a plain 16-bit number. */
  format?: FixedType | "hidden";
}

/** The least and the greatest that a value can be. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

/** A `range` holds every value that the operand has where it stands. */
export type Operand =
  | { readonly kind: "constant"; readonly value: number }
  | {
      readonly kind: "variable";
      readonly variable: Variable;
      readonly range?: Range;
      /** Reads a timer in hundredths, or the one of `cells` whose number this variable holds. */
      readonly source?: "fastTimer" | "indirect";
      readonly cells?: readonly Operand[];
    }
  | { readonly kind: "reading"; readonly source: SourceName; readonly argument: number; readonly range?: Range };

/** `forget` takes no operand and no instruction. It says that the variable's value will not be read. */
export type UnaryOp = "set" | "abs" | "sign" | "forget";
export type MachineOp = "add" | "subtract" | "multiply" | "divide" | "and" | "or";
const SHIFTS = ["shiftLeft", "shiftRight", "shiftRightUnsigned"] as const;
const COMPOUND_OPS = ["xor", "remainder", "floorDivide", "min", "max", ...SHIFTS] as const;
/** The firmware lacks these. They are expanded once the ranges of their operands are known. */
export type CompoundOp = (typeof COMPOUND_OPS)[number];
export const isCompound = (op: UnaryOp | BinaryOp): op is CompoundOp => COMPOUND_OPS.some((it) => it === op);
export type BinaryOp = MachineOp | CompoundOp;
/** These last only until the numbers have their formats. The divisions are exact, rounded up, and rounded to nearest. */
export const EXACT_OPS = ["quotient", "ceilDivide", "roundDivide", "int16"] as const;
export type ExactOp = (typeof EXACT_OPS)[number];
export type NumberOp = UnaryOp | BinaryOp | ExactOp;
export type { Relation };

/** A run-time check that the simulator makes. A range is that of the step's first operand plus `offset`. */
export type Rule =
  | ({ readonly kind: "overflow" | "zeroDivisor" } & Wording)
  | (Range & { readonly kind: "range"; readonly what: string; readonly offset?: number } & Wording);
export type Check = Rule & { readonly origin: Span };

/** Operands are read from left to right. */
interface Common {
  readonly operands: readonly Operand[];
  /** Absent for set-up code. */
  readonly origin?: Origin;
  /** The origins of the steps that were merged into this one. */
  readonly otherOrigins?: readonly Origin[];
  readonly checks?: readonly Check[];
}

export interface Assignment extends Common {
  readonly kind: "assign";
  readonly op: UnaryOp | BinaryOp;
  /** What it does in place of `op`. */
  readonly exactOp?: ExactOp;
  readonly target: Variable;
}

/**
 * An instruction that changes no variable: its literal arguments, and at most one operand. The join of a fork is a
 * `test` of two, which repeats while it holds.
 */
export interface Effect extends Common {
  readonly kind: "effect";
  readonly op: OpName;
  readonly literals: readonly number[];
  /** For a `call`. */
  readonly callee?: SubCode;
}

/** The first operand chooses a cell, counting from 0. */
interface Access extends Common {
  /** The operand is the number of the brick's variable that the cell has. */
  readonly isIndirect?: boolean;
}

export interface Load extends Access {
  readonly kind: "load";
  readonly target: Variable;
  readonly cells: readonly Operand[];
}

/** Writes its second operand. */
export interface Store extends Access {
  readonly kind: "store";
  readonly cells: readonly Variable[];
}

/** Only carries checks of its operand. With no operand, they are known to fail. */
export interface Probe extends Common {
  readonly kind: "probe";
}

export type Statement = Assignment | Effect | Load | Store | Probe;

export interface Branch extends Common {
  readonly kind: "branch";
  readonly relation: Relation;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
}

/**
 * Opens a region, which the effect `endMonitor` or `release` closes. Until then the task may be sent to the handler
 * after any instruction. Regions do not nest.
 */
export interface Guard extends Common {
  readonly kind: "guard";
  readonly op: "monitor" | "acquire";
  readonly mask: number;
  readonly body: Block;
  readonly handler: Block;
}

/** Takes one from the count that the effect `pushCounter` began, and goes to `done` once there is none left. */
export interface CountDown extends Common {
  readonly kind: "countDown";
  readonly body: Block;
  readonly done: Block;
}

export type Terminator =
  | Branch
  | CountDown
  | Guard
  | (Common & { readonly kind: "goto"; readonly target: Block })
  | (Common & { readonly kind: "stop" | "stopAll" });

export type Step = Statement | Terminator;

export interface Block {
  statements: Statement[];
  exit: Terminator;
}

export interface TaskCode {
  readonly number: number;
  readonly name: string;
  readonly origin: Span;
  /** The first is the entry. */
  blocks: Block[];
  /** Forking sets these, after every other pass. Their blocks are among the task's. */
  helpers?: readonly Helper[];
}

/** A function that is not inlined. The passes treat it as a task, whose number no task has and whose end is its return. */
export interface SubCode extends TaskCode {
  /** The numbers of the tasks that call it. Its steps come from a copy in the first. */
  readonly callers: readonly number[];
  /** Callers set these just before the call. */
  readonly inputs: readonly Variable[];
  /** Callers read these just after it. */
  readonly outputs: readonly Variable[];
  /** No two of its callers are ever in it at once, so its values may be in globals. */
  readonly isExclusive: boolean;
}

export const isSub = (task: TaskCode): task is SubCode => "callers" in task;
export const calleeOf = (step: Step): SubCode | undefined => (step.kind === "effect" ? step.callee : undefined);

/** `expanded` IR has no compound operation and only indirect table accesses. `selected` IR is also two-address code. */
export type Form = "source" | "expanded" | "selected";

export interface Unit {
  readonly tasks: readonly TaskCode[];
  readonly subs?: readonly SubCode[];
  /** The names of the exported shared variables, in the order of their places. */
  readonly shared: readonly string[];
  readonly datalogSize: number;
  /** As in the program. */
  readonly channels?: readonly string[];
  /** Absent if the program prints nothing. */
  readonly printing?: Printing;
  /** All that the source names, whether or not it keeps a variable of its own. */
  readonly watches: readonly Watch[];
}

export const constant = (value: number): Operand => ({ kind: "constant", value });
export const use = (variable: Variable): Operand => ({ kind: "variable", variable });
export const goto = (target: Block, origin: Span | undefined): Terminator => ({
  kind: "goto",
  target,
  operands: [],
  origin,
});
export const newBlock = (): Block => ({ statements: [], exit: { kind: "stop", operands: [] } });

/** A variable that is made after lowering. */
export function temporary(origin: Span): Variable {
  return { id: Number.POSITIVE_INFINITY, storage: "variable", origin };
}

export function set(target: Variable, value: Operand, origin?: Span): Assignment {
  return { kind: "assign", op: "set", target, operands: [value], origin };
}

/** Whether it stores what stands in for undefined, which the program never reads. */
export function isPlaceholder(statement: Statement): boolean {
  return statement.kind === "assign" && statement.origin?.point !== undefined && statement.origin.store === undefined;
}

export function forget(target: Variable): Assignment {
  return { kind: "assign", op: "forget", target, operands: [] };
}

export function effect(op: OpName, literals: readonly number[], operands: readonly Operand[] = []): Effect {
  return { kind: "effect", op, literals, operands };
}

export function successors(exit: Terminator): readonly Block[] {
  if (exit.kind === "branch") return [exit.ifTrue, exit.ifFalse];
  if (exit.kind === "countDown") return [exit.body, exit.done];
  if (exit.kind === "guard") return [exit.body, exit.handler];
  return exit.kind === "goto" ? [exit.target] : [];
}

/** The same exit to other blocks. `position` is the block's among the successors. */
export function redirect(exit: Terminator, replace: (next: Block, position: number) => Block): Terminator {
  const old = successors(exit);
  const next = old.map(replace);
  if (next[0] === old[0] && next[1] === old[1]) return exit;
  if (exit.kind === "branch") return { ...exit, ifTrue: next[0], ifFalse: next[1] };
  if (exit.kind === "countDown") return { ...exit, body: next[0], done: next[1] };
  if (exit.kind === "guard") return { ...exit, body: next[0], handler: next[1] };
  return goto(next[0], exit.origin);
}

/** A copy that the passes do not affect. It shares the steps, which are immutable. */
export function copyOfTask(task: TaskCode): TaskCode {
  const copies = new Map(task.blocks.map((block) => [block, { ...block, statements: [...block.statements] }]));
  for (const copy of copies.values()) copy.exit = redirect(copy.exit, (next) => copies.get(next) ?? next);
  return { ...task, blocks: [...copies.values()] };
}
