// Gives the simulator what it needs to report wraps by the source's own lines and numbers, at no cost in bytes.

import { Source } from "../bytecode/machine.js";
import { OVERWRITING } from "../bytecode/opcodes.js";
import { describeCut } from "../bytecode/overflow.js";
import type { Cue, Register, Replay, ReplayStep, ReplayTask, Site, SourceValue } from "../bytecode/replay.js";
import { constantOf, copiedBy, isAccess, statementsOf, variableOf, variablesOf, writesOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import {
  type Block,
  type Check,
  copyOfTask,
  isCompound,
  type Operand,
  type Statement,
  type TaskCode,
  type Terminator,
  use,
  type Variable,
} from "../ir/ir.js";
import { Liveness, rewriteStatements } from "../ir/liveness.js";
import { mayOverflow } from "../ir/range.js";
import { isNeeded } from "../passes/dead-code.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";
import type { Line } from "./code.js";
import { sourceOf } from "./operands.js";

/** The optimiser keeps each of these, with its value. */
const MEETING_OPS: ReadonlySet<string> = new Set([
  ...["wait", "log", "sendMessage", "startTask"],
  ...["monitor", "endMonitor", "acquire", "release"],
]);
const CONTROL_OPS: ReadonlySet<string> = new Set([
  ...["jump", "test", "call", "return", "pushCounter", "countDown", "probe"],
]);

function overflowCheckOf(statement: Statement): Check | undefined {
  if (statement.kind === "assign" && !mayOverflow(statement)) return undefined;
  return statement.checks?.find(({ kind }) => kind === "overflow");
}

const siteOf = ({ origin: { file, line } }: Check): Site => ({ file, line });

export const mayWrap = (task: TaskCode): boolean => statementsOf(task).some(overflowCheckOf);

/**
 * A variable that can change is always copied before it is used, and a `const` is not. So only a `const` is given to
 * the steps whose expansions read an operand several times.
 */
function settledVariables(tasks: readonly TaskCode[]): Set<Variable> {
  const repeated = tasks
    .flatMap(statementsOf)
    .filter((it) => isAccess(it) || (it.kind === "assign" && isCompound(it.op)))
    .flatMap(({ operands }) => operands.flatMap((it) => variableOf(it) ?? []));
  return new Set(repeated.filter(({ volatile, external }) => volatile && !external));
}

/** Undefined if nothing can wrap. */
export function replayOf(asWritten: readonly TaskCode[], allocation: Allocation, plan: Plan): Replay | undefined {
  const used = asWritten.map((task) => (plan.isDebug ? task : withoutUnused(task)));
  if (!used.some(mayWrap)) return undefined;
  const settled = settledVariables(asWritten);
  const registers = new Registers();
  const tasks: (ReplayTask | undefined)[] = [];
  // The main task gives the others' variables their first values.
  for (const task of used.filter((it) => it.number === 0 || mayWrap(it)))
    tasks[task.number] = new Encoder(task, allocation, registers, settled).run();
  // A table of constants that a pass has put in variables is no input, even if several tasks share it.
  const variables = new Set(asWritten.flatMap((task) => [...variablesOf(task)]));
  const changing = [...variables].filter((it) => it.volatile && it.storage === "variable" && !settled.has(it));
  return { tasks, values: registers.values, volatile: changing.flatMap((it) => allocation.get(it) ?? []) };
}

/** A constant stays, since it may be the first value of a variable that has become another task's own. */
function withoutUnused(task: TaskCode): TaskCode {
  const copy = copyOfTask(task);
  const stays = (statement: Statement, live: ReadonlySet<Variable>): boolean =>
    isNeeded(statement, live) || (task.number === 0 && constantOf(copiedBy(statement)) !== undefined);
  rewriteStatements(copy, (statement, live) => (stays(statement, live) ? [statement] : []), new Liveness(copy, stays));
  return copy;
}

class Registers {
  readonly values: number[] = [];
  private readonly known = new Map<Variable | number, Register>();

  of(key: Variable | number): Register {
    const register = this.known.get(key) ?? this.add(typeof key === "number" ? key : 0);
    this.known.set(key, register);
    return register;
  }

  add(value: number = 0): Register {
    return this.values.push(value) - 1;
  }
}

class Encoder {
  private readonly steps: ReplayStep[] = [];
  private readonly written: ReadonlySet<Variable>;

  constructor(
    private readonly task: TaskCode,
    private readonly allocation: Allocation,
    private readonly registers: Registers,
    private readonly settled: ReadonlySet<Variable>,
  ) {
    this.written = new Set(statementsOf(task).flatMap(writesOf));
  }

  run(): ReplayTask {
    const { steps, task, allocation, registers } = this;
    const starts = new Map<Block, number>();
    const exits = blocksInOrder(task).map((block) => {
      starts.set(block, steps.length);
      for (const statement of block.statements) this.statement(statement);
      const operands = block.exit.operands.map((it) => this.read(it));
      const at = steps.length;
      steps.push({ kind: "stop" });
      if (block.exit.kind === "guard") steps.push({ kind: "stop" });
      return { exit: block.exit, operands, at };
    });
    const startOf = (block: Block): number => starts.get(block) ?? 0;
    for (const { exit, operands, at } of exits)
      for (const [offset, step] of stepsOfExit(exit, operands, startOf).entries()) steps[at + offset] = step;
    const interruptible = [...variablesOf(task)].flatMap((variable) => {
      const place = variable.interruptible && !this.inputOf(use(variable)) ? allocation.get(variable) : undefined;
      return place === undefined ? [] : [{ register: registers.of(variable), place }];
    });
    return { steps, interruptible };
  }

  private statement(statement: Statement): void {
    const { steps, registers } = this;
    const [left, right = left] = statement.operands.map((it) => this.read(it));
    const check = overflowCheckOf(statement);
    if (statement.kind === "assign" && statement.op !== "forget") {
      const { op, target } = statement;
      steps.push({ kind: "compute", op, target: registers.of(target), left, right, site: check && siteOf(check) });
      if (this.inputOf(use(target))) steps.push({ kind: "effect" });
    } else if (statement.kind === "load") {
      const cells = statement.cells.map((cell) => this.inputOf(cell) ?? this.read(cell));
      steps.push({ kind: "load", target: registers.of(statement.target), index: left, cells });
    } else if (statement.kind === "store") {
      steps.push({ kind: "store", index: left, value: right, cells: statement.cells.map((it) => registers.of(it)) });
    } else if (statement.kind === "effect") {
      steps.push(MEETING_OPS.has(statement.op) ? { kind: "meet", op: statement.op, value: left } : { kind: "effect" });
    } else if (check) steps.push({ kind: "report", site: siteOf(check), message: check.message ?? describeCut() });
  }

  private read(operand: Operand): Register {
    const input = this.inputOf(operand);
    if (operand.kind === "constant") return this.registers.of(operand.value);
    if (operand.kind === "variable" && !input) return this.registers.of(operand.variable);
    const target = this.registers.add();
    if (input) this.steps.push({ kind: "read", target, input });
    return target;
  }

  private inputOf(operand: Operand): SourceValue | undefined {
    if (operand.kind === "constant") return undefined;
    const source = sourceOf(operand);
    if (operand.kind === "reading") return { source, argument: operand.argument };
    const { variable } = operand;
    const isOwn = !variable.volatile || (this.settled.has(variable) && this.written.has(variable));
    if (source === Source.variable && isOwn) return undefined;
    // A variable has no place if the code that uses it is never reached.
    return { source, argument: this.allocation.get(variable) ?? -1 };
  }
}

function stepsOfExit(
  exit: Terminator,
  [left, right]: readonly Register[],
  startOf: (block: Block) => number,
): ReplayStep[] {
  if (exit.kind === "goto") return [{ kind: "goto", to: startOf(exit.target) }];
  if (exit.kind === "guard") {
    return [
      { kind: "meet", op: exit.op, handler: startOf(exit.handler) },
      { kind: "goto", to: startOf(exit.body) },
    ];
  }
  if (exit.kind !== "branch") return [{ kind: "stop" }];
  const { relation, ifTrue, ifFalse } = exit;
  return [{ kind: "branch", relation, left, right, ifTrue: startOf(ifTrue), ifFalse: startOf(ifFalse) }];
}

/**
 * `instructions` are the lines that became instructions. The others are done by a neighbour's. The tasks
 * from number `ownTasks` on are helpers, of which the source knows nothing.
 */
export function cuesOf(
  lines: readonly Line[],
  instructions: ReadonlySet<Line>,
  volatile: readonly number[],
  ownTasks: number,
): Map<Line, Cue> {
  const inputsOf = ({ op, target, values }: Line): SourceValue[] => {
    const own = target === undefined || OVERWRITING.has(op) ? [] : [{ source: Source.variable, argument: target }];
    // The first of a store's two values is where it writes.
    return [...own, ...(op === "setSource" ? values.slice(-1) : values)].filter(({ source, argument }) =>
      source === Source.variable ? volatile.includes(argument) : source !== Source.constant,
    );
  };
  const cues = new Map<Line, Cue>();
  let probed: SourceValue[] = [];
  for (const [index, line] of lines.entries()) {
    if (!instructions.has(line)) {
      if (line.op === "probe") probed.push(...inputsOf(line));
      continue;
    }
    const { op, target, values } = line;
    const next = lines.at(index + 1);
    const fusedTest = next?.op === "test" && !instructions.has(next) ? inputsOf(next) : [];
    const inputs = [...probed, ...inputsOf(line), ...fusedTest.map((it) => ({ ...it, offset: -1 }))];
    const isEffect = target === undefined ? !CONTROL_OPS.has(op) : volatile.includes(target);
    probed = [];
    if (op === "startTask" && line.literals[0] >= ownTasks) continue;
    if (MEETING_OPS.has(op)) cues.set(line, { inputs, meets: { op, value: values.at(0) } });
    else if (isEffect || inputs.length > 0) cues.set(line, { inputs, isEffect });
  }
  return cues;
}
