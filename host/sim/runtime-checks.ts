// Watches a run for what the language leaves to the programmer: overflows, divisions by zero, and values out of range.
import { addTo } from "../../common/add-to.js";
import { wrap16 } from "../../compiler/bytecode/machine.js";
import { describeCut, OVERFLOW_ADVICE } from "../../compiler/bytecode/overflow.js";
import type { Program, SourceCheck } from "../../compiler/bytecode/program.js";
import type { Machine } from "./brick/machine.js";
import { readSource, readVariable } from "./brick/sources.js";
import type { Task } from "./brick/task.js";

export interface FailedCheck {
  readonly kind: SourceCheck["kind"];
  /** `file:line`. There are several where one instruction stands for several lines. */
  readonly places: readonly string[];
  readonly description: string;
  readonly firstAtMs: number;
  count: number;
}

const OPERATIONS: Readonly<Record<string, readonly [string, (a: number, b: number) => number]>> = {
  add: ["+", (a, b) => a + b],
  subtract: ["-", (a, b) => a - b],
  multiply: ["*", (a, b) => a * b],
  divide: ["/", (a, b) => (b === 0 ? a : Math.trunc(a / b))],
};
const ZERO_ADVICE = "Test the divisor first";

/** Gives a list that grows as the machine runs the program, with one entry for each kind of failure on each line. */
export function watchRuntimeChecks(machine: Machine, { sourceMap }: Program): readonly FailedCheck[] {
  const checksAt = new Map<object | undefined, Map<number, readonly SourceCheck[]>>();
  for (const { chunk, address, checks } of sourceMap) {
    const stored = machine.memory.chunk(machine.slot, chunk.kind, chunk.number);
    if (checks) checksAt.set(stored, (checksAt.get(stored) ?? new Map()).set(address, checks));
  }
  const failures: FailedCheck[] = [];
  if (checksAt.size === 0) return failures;
  machine.beforeInstruction = (task): void => {
    const checks = checksAt.get(task.chunk)?.get(task.address);
    if (!checks) return;
    const blamed = new Map<string, SourceCheck[]>();
    for (const check of checks) {
      const description = describeFailure(check, machine, task);
      if (description) addTo(blamed, description, check);
    }
    for (const [description, failed] of blamed) {
      const { kind } = failed[0];
      const places = [...new Set(failed.map(({ file, line }) => `${file}:${line}`))];
      const known = failures.find((it) => it.kind === kind && it.places.join() === places.join());
      if (known) known.count++;
      else failures.push({ kind, places, description, firstAtMs: Math.round(machine.nowMs), count: 1 });
    }
  };
  return failures;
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
  const [sign, apply] = OPERATIONS[operation.op];
  const exact = apply(a, b);
  return exact === wrap16(exact)
    ? undefined
    : `a 16-bit overflow wraps ${a} ${sign} ${b} = ${exact} to ${wrap16(exact)}. ${OVERFLOW_ADVICE}`;
}
