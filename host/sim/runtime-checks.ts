// Watches a run for what the language leaves to the programmer: overflows, divisions by zero, and values out of range.
import { addTo } from "../../common/add-to.js";
import { mainTaskNumber } from "../../compiler/bytecode/launcher.js";
import { wrap16 } from "../../compiler/bytecode/machine.js";
import { OVERWRITING } from "../../compiler/bytecode/opcodes.js";
import type { Operator } from "../../compiler/bytecode/operators.js";
import { describeCut, describeOverflow, overflows } from "../../compiler/bytecode/overflow.js";
import type { Program, SourceCheck, SourceMapEntry } from "../../compiler/bytecode/program.js";
import type { Site } from "../../compiler/bytecode/replay.js";
import type { Machine } from "./brick/machine.js";
import { readSource, readVariable } from "./brick/sources.js";
import type { Task } from "./brick/task.js";
import { type ReplayContext, TaskReplay } from "./replay.js";

export interface FailedCheck {
  readonly kind: SourceCheck["kind"];
  /** `file:line`. There are several where one instruction stands for several lines. */
  readonly places: readonly string[];
  readonly description: string;
  readonly firstAtMs: number;
  count: number;
}

const ZERO_ADVICE = "Test the divisor first";

/** Gives a list that grows as the machine runs the program, with one entry for each kind of failure on each line. */
export function watchRuntimeChecks(machine: Machine, program: Program): readonly FailedCheck[] {
  const { sourceMap } = program;
  const entriesOf = new Map<object | undefined, SourceMapEntry[]>();
  for (const entry of sourceMap.filter(({ checks, cue }) => checks ?? cue)) {
    const stored = machine.memory.chunk(machine.slot, entry.chunk.kind, entry.chunk.number);
    const entries = entriesOf.get(stored) ?? [];
    entries[entry.address] = entry;
    entriesOf.set(stored, entries);
  }
  const failures: FailedCheck[] = [];
  if (entriesOf.size === 0) return failures;
  const record = (kind: FailedCheck["kind"], sites: readonly Site[], describe: () => string): void => {
    const places = [...new Set(sites.map(({ file, line }) => `${file}:${line}`))];
    const known = failures.find((it) => it.kind === kind && it.places.join() === places.join());
    if (known) known.count++;
    else failures.push({ kind, places, description: describe(), firstAtMs: Math.round(machine.nowMs), count: 1 });
  };
  const replayOf = replaysOn(machine, program, (site, describe) => record("overflow", [site], describe));
  const parents = new Map<Task, Task>();
  for (const { chunk, helps } of sourceMap)
    if (helps !== undefined) parents.set(machine.tasks[chunk.number], machine.tasks[helps]);
  machine.beforeInstruction = (task): void => {
    const entry = entriesOf.get(task.chunk)?.[task.address];
    replayOf(task)?.beforeInstruction(entry?.cue);
    const owner = parents.get(task) ?? task;
    // Nothing will read the results of a helper whose parent has been stopped.
    if (!entry?.checks || !owner.chunk) return;
    const replay = replayOf(owner);
    const blamed = new Map<string, SourceCheck[]>();
    let wraps = false;
    for (const check of entry.checks) {
      const description = describeFailure(check, machine, task);
      if (!description) continue;
      // An instruction's own numbers may be the optimiser's, so they serve only where the replay cannot.
      if (check.kind === "overflow" && replay && !replay.isLost) wraps = true;
      else addTo(blamed, description, check);
    }
    if (wraps) replay?.seekWrap();
    for (const [description, failed] of blamed) record(failed[0].kind, failed, () => description);
  };
  return failures;
}

/** Gives the replay of a task's present run. */
function replaysOn(
  machine: Machine,
  program: Program,
  report: ReplayContext["report"],
): (task: Task) => TaskReplay | undefined {
  const { replay } = program.sourceMap[0];
  if (!replay) return () => undefined;
  const mainTask = mainTaskNumber(program);
  const { slot } = machine;
  const context: ReplayContext = { machine, replay, values: Int16Array.from(replay.values), report };
  // A task gets a new stack of loop counters each time that it starts, so that stands for the run.
  const runs = new WeakMap<object, TaskReplay>();
  return (task) => {
    const known = runs.get(task.counters);
    if (known) return known;
    const code = machine.slot === slot ? replay.tasks[machine.tasks.indexOf(task) - mainTask] : undefined;
    if (!code) return undefined;
    const run = new TaskReplay(context, code, task);
    run.isLost = task.address !== 0;
    runs.set(task.counters, run);
    return run;
  };
}

export function describeFailedCheck({ places, description, firstAtMs, count }: FailedCheck): string {
  return `${places.join(" or ")}: at ${firstAtMs} ms${count > 1 ? ` and ${count - 1} more times` : ""}, ${description}.`;
}

/** Reads a source without using up a random number. */
function peek(machine: Machine, task: Task, { source, argument }: Record<"source" | "argument", number>): number {
  const { randomState } = machine;
  const value = readSource(machine, task, source, argument) ?? 0;
  machine.randomState = randomState;
  return value;
}

function describeFailure(check: SourceCheck, machine: Machine, task: Task): string | undefined {
  if (check.kind === "range") {
    const { what, min, max, offset = 0 } = check;
    const value = wrap16(peek(machine, task, check.value) + offset);
    if (value >= min && value <= max) return undefined;
    if (check.message) return check.message;
    const limit = value < min ? `${min} or more` : `${max} or less`;
    return `${what} is ${value}, which is out of range and has no defined result. Keep it at ${limit}`;
  }
  const { kind, operation, message } = check;
  if (message) return message;
  if (!operation) {
    return kind === "overflow" ? describeCut() : `a division by zero leaves the dividend. ${ZERO_ADVICE}`;
  }
  const a = readVariable(machine, task, operation.variable) ?? 0;
  const b = peek(machine, task, operation.value);
  if (kind === "zeroDivisor")
    return b === 0 ? `a division by zero leaves the dividend, ${a}. ${ZERO_ADVICE}` : undefined;
  const op = operation.op as Operator;
  const left = OVERWRITING.has(op) ? b : a;
  return overflows(op, left, b) ? describeOverflow(op, left, b) : undefined;
}
