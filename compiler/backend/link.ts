// Assembles the tasks and gathers them, with their names and source map, into a program.
import { type Assembled, assemble } from "../bytecode/assemble.js";
import type { ImageSymbol } from "../bytecode/image.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES, type Target } from "../bytecode/machine.js";
import { errors } from "../diagnostics/catalogue.js";
import { lineText, Refusal } from "../diagnostics/diagnostic.js";
import type { Exit, Statement, TaskCode, Unit, Variable } from "../ir/ir.js";
import { stepBackward, visitLiveness } from "../ir/liveness.js";
import { fingerprintSymbol, type Program, type SourceMapEntry } from "../program.js";
import type { Allocation } from "./allocate.js";
import { type EmittedLine, Emitter } from "./emit.js";

interface AssembledTask extends Assembled {
  readonly task: TaskCode;
  readonly lines: readonly EmittedLine[];
}

export function link(unit: Unit, target: Target, allocation: Allocation): Program {
  const tasks = assembleTasks(unit, new Emitter(allocation));
  return {
    target,
    chunks: tasks.map(({ task, code }) => ({ kind: "task", number: task.number, code })),
    symbols: [
      ...unit.tasks.map(({ number, name }): ImageSymbol => ({ kind: "task", number, name })),
      ...variableSymbols(allocation),
      ...(unit.shared.length > 0 ? [fingerprintSymbol(unit.shared.length)] : []),
    ],
    shared: unit.shared,
    sourceMap: tasks.flatMap((task) => mapTask(task, allocation)),
  };
}

function assembleTasks(unit: Unit, emitter: Emitter): AssembledTask[] {
  const assembled: AssembledTask[] = [];
  const sizes = unit.tasks.map((task): [string, number] => {
    const lines = emitter.emit(task);
    const result = assemble(
      lines.map(({ line }) => line),
      MEMORY_BYTES,
    );
    if ("code" in result) assembled.push({ ...result, task, lines });
    return [`task ${task.name}`, "code" in result ? result.code.length : result.size];
  });
  if (unit.datalogSize > 0) sizes.push(["the datalog", unit.datalogSize * DATALOG_ENTRY_BYTES]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  if (total <= MEMORY_BYTES) return assembled;
  const parts = sizes.sort((a, b) => b[1] - a[1]).map(([name, size]) => `${name} takes ${size}`);
  throw new Refusal(errors.tooManyBytes(total, MEMORY_BYTES, parts), unit.tasks[0].origin);
}

function namedPlaces(variables: Iterable<Variable>, allocation: Allocation): [number, string][] {
  return [...variables].flatMap((variable): [number, string][] => {
    const place = allocation.get(variable);
    return variable.name && variable.storage === "variable" && place !== undefined ? [[place, variable.name]] : [];
  });
}

function variableSymbols(allocation: Allocation): ImageSymbol[] {
  const distinct = new Map(namedPlaces(allocation.keys(), allocation).map((pair) => [pair.join(" "), pair]));
  return [...distinct.values()].sort(([a], [b]) => a - b).map(([number, name]) => ({ kind: "variable", number, name }));
}

function mapTask({ task, lines, addresses }: AssembledTask, allocation: Allocation): SourceMapEntry[] {
  const volatile = [...allocation.keys()].filter((variable) => variable.volatile);
  const emitted = new Set(lines.map(({ step }) => step));
  const names = new Map<Statement | Exit, Record<number, string>>();
  visitLiveness(task, (step, liveAfter) => {
    if (!emitted.has(step)) return;
    const live = new Set(liveAfter);
    stepBackward(live, step);
    if (step.kind === "assign") live.add(step.target);
    names.set(step, Object.fromEntries(namedPlaces([...volatile, ...live], allocation)));
  });
  return lines.flatMap(({ step }, index): SourceMapEntry[] => {
    if (!step) return [];
    const origin = step.origin && { file: step.origin.file, line: step.origin.line, text: lineText(step.origin) };
    const chunk = { kind: "task", number: task.number } as const;
    return [{ chunk, address: addresses[index], origin, variables: names.get(step) ?? {} }];
  });
}
