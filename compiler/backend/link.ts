// Assembles the tasks and subs and gathers them, with their names and source map, into a program.

import { basename } from "pathe";
import { assemble } from "../bytecode/assemble.js";
import type { Chunk, ImageSymbol } from "../bytecode/image.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES } from "../bytecode/machine.js";
import { originsOf } from "../bytecode/origins.js";
import {
  type AddressRange,
  fingerprintSymbol,
  type Program,
  type SourceCheck,
  type SourceLine,
  type SourceMapEntry,
} from "../bytecode/program.js";
import { errors } from "../diagnostics/catalogue.js";
import { lineText, Refusal, type Span } from "../diagnostics/diagnostic.js";
import type { Unit } from "../ir/ir.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";
import { bytesIn, type Line } from "./code.js";
import { consoleFormatOf, withRoom } from "./console-room.js";
import { namedPlaces } from "./emit.js";
import { needsLauncher, type Part, withLauncher } from "./launcher.js";
import { type Assembly, assemblyOf } from "./short-forms.js";
import type { Outlined } from "./subs/outline.js";

const LINES_NAMED = 3;

/** An instruction's addresses, and what it came from. */
export interface Located extends AddressRange {
  readonly line: Line;
}

export function link(
  unit: Unit,
  { tasks, subs }: Outlined,
  allocation: Allocation,
  plan: Plan,
): { program: Program; located: Located[] } {
  const written = [
    ...unit.tasks.map(({ number, name }, index) => ({ kind: "task" as const, number, name, lines: tasks[index] })),
    ...subs.map((lines, number) => ({ kind: "sub" as const, number, name: nameOfSub(lines), lines })),
  ];
  const format = unit.printing && consoleFormatOf(unit.printing, unit.datalogSize, bytesOfCode(tasks, subs, plan));
  if (format) written[0].lines = withRoom(written[0].lines, format);
  const own = written.map(({ lines, ...part }) => assembled({ ...part, assembly: assemblyOf(lines, plan) }));
  const sizes = own.map(({ kind, name, bytes }): Size => [kind === "sub" ? "shared code" : `task ${name}`, bytes]);
  const freeBytes = checkSize(unit, format?.capacity ?? unit.datalogSize, sizes, [...tasks, ...subs].flat());
  const parts = !plan.isDebug && needsLauncher(own, freeBytes) ? withLauncher(own).map(assembled) : own;
  const chunks: Chunk[] = [];
  const sourceMap: SourceMapEntry[] = [];
  const located: Located[] = [];
  for (const { kind, number, assembly, result } of parts) {
    if (!("code" in result)) throw new Error("a chunk that is too large has not been refused");
    chunks.push({ kind, number, code: result.code });
    const chunk = { kind, number };
    sourceMap.push(...assembly.flatMap((it, index) => entryOf(it, chunk, result.addresses[index])));
    for (const [index, { from }] of assembly.entries()) {
      if (from) located.push({ chunk, start: result.addresses[index], end: result.addresses[index + 1], line: from });
    }
  }
  const program: Program = {
    target: plan.target,
    chunks,
    symbols: [
      ...parts.map(({ kind, number, name }): ImageSymbol => ({ kind, number, name })),
      ...variableSymbols(allocation),
      ...(unit.shared.length > 0 ? [fingerprintSymbol(unit.shared.length)] : []),
    ],
    shared: unit.shared,
    sourceMap,
    ...(unit.channels && { channels: unit.channels }),
    ...(format && { console: format }),
  };
  return { program, located };
}

interface AssembledPart extends Part {
  readonly result: ReturnType<typeof assemble>;
  /** What it takes of the brick's memory. */
  readonly bytes: number;
}

function assembled(part: Part): AssembledPart {
  const instructions = part.assembly.map(({ line }) => line);
  const result = assemble(instructions, MEMORY_BYTES);
  // The firmware adds a return to each sub.
  const bytes = "code" in result ? result.code.length + Number(part.kind === "sub") : result.size;
  return { ...part, result, bytes };
}

/** The firmware adds a return to each sub. */
function bytesOfCode(tasks: Outlined["tasks"], subs: Outlined["subs"], plan: Plan): number {
  return [...tasks, ...subs].reduce((sum, lines) => {
    const instructions = assemblyOf(lines, plan).map(({ line }) => line);
    const result = assemble(instructions, MEMORY_BYTES);
    return sum + ("code" in result ? result.code.length : result.size);
  }, subs.length);
}

/** The name omits the file, so that an image is the same whatever its source is called. */
function nameOfSub(lines: readonly Line[]): string {
  const origin = lines.find((line) => line.origin)?.origin;
  return origin ? `line${origin.line}` : "set-up";
}

type Size = readonly [what: string, bytes: number];

function largestFirst(sizes: readonly Size[]): string[] {
  const totals = new Map<string, number>();
  for (const [what, bytes] of sizes) totals.set(what, (totals.get(what) ?? 0) + bytes);
  return [...totals].sort((a, b) => b[1] - a[1]).map(([what, bytes]) => `${what} takes ${bytes}`);
}

/** Gives the bytes that are left. */
function checkSize({ tasks }: Unit, datalogSize: number, code: readonly Size[], lines: readonly Line[]): number {
  const sizes: readonly Size[] = datalogSize > 0 ? [...code, ["the datalog", datalogSize * DATALOG_ENTRY_BYTES]] : code;
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  if (total <= MEMORY_BYTES) return MEMORY_BYTES - total;
  const bySource = lines.flatMap((line): Size[] =>
    line.origin ? [[`line ${line.origin.line} of ${basename(line.origin.file)}`, bytesIn([line])]] : [],
  );
  const parts = [...largestFirst(sizes), ...largestFirst(bySource).slice(0, LINES_NAMED)];
  throw new Refusal(errors.tooManyBytes(total, MEMORY_BYTES, parts), tasks[0].origin);
}

function variableSymbols(allocation: Allocation): ImageSymbol[] {
  const distinct = new Map(namedPlaces(allocation.keys(), allocation).map((pair) => [pair.join(" "), pair]));
  return [...distinct.values()].sort(([a], [b]) => a - b).map(([number, name]) => ({ kind: "variable", number, name }));
}

function entryOf({ from, probes = [] }: Assembly, chunk: SourceMapEntry["chunk"], address: number): SourceMapEntry[] {
  if (!from) return [];
  const lineOf = (span: Span): SourceLine => ({ file: span.file, line: span.line, text: lineText(span) });
  const origin = from.origin && lineOf(from.origin);
  // The inlined copies of one piece of source are one origin here.
  const pieces = new Map(originsOf(from).map((it) => [`${it.file}:${it.line}:${it.column}:${it.length}`, it]));
  const otherOrigins = [...pieces.values()].slice(origin ? 1 : 0).map(lineOf);
  const stopColumn = probes.find((it) => it.origin?.isStop)?.origin?.column;
  const adds = from.op === "log" ? originsOf(from) : [];
  const logged = [...new Set(adds.flatMap((it) => it.logged ?? []))];
  const channels = [...new Set(adds.flatMap((it) => it.channel ?? []))];
  const checks = [...new Set([...probes, from])].flatMap(checksOf);
  return [
    {
      chunk,
      address,
      origin,
      get variables(): Readonly<Record<number, string>> {
        return from.names?.() ?? {};
      },
      ...(otherOrigins.length > 0 && { otherOrigins }),
      ...(stopColumn !== undefined && { stopColumn }),
      ...(from.origin?.note && { note: from.origin.note }),
      ...(logged.length > 0 && { logged }),
      ...(channels.length > 0 && { channels }),
      ...(checks.length > 0 && { checks }),
    },
  ];
}

function checksOf({ op, checks = [], values, target, safety }: Line): SourceCheck[] {
  return (safety === "safe" ? [] : checks).map(({ origin: { file, line }, ...rule }) => {
    if (rule.kind === "range") return { ...rule, file, line, value: values[0] };
    const isArithmetic = op !== "probe" && target !== undefined;
    const operation = isArithmetic ? { op, variable: target, value: values[0] } : undefined;
    return { ...rule, file, line, operation };
  });
}
