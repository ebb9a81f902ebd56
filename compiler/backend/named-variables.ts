// The list of a program's variables that a host gets: their names, their types, and where and when they can be read.

import { addTo } from "../../common/add-to.js";
import { memoised } from "../../common/memoise.js";
import { fileNamer } from "../bytecode/file-names.js";
import { mainTaskNumber } from "../bytecode/launcher.js";
import { GLOBAL_COUNT } from "../bytecode/machine.js";
import { originsOf } from "../bytecode/origins.js";
import type { AddressRange, LocationRange, NamedVariable, Program } from "../bytecode/program.js";
import type { ValueType } from "../bytecode/value-type.js";
import type { Variable } from "../ir/ir.js";
import type { Watch } from "../ir/origin.js";
import type { Allocation } from "./allocate.js";
import type { Located } from "./link.js";
import { keyOf } from "./location-lists.js";

/** The copies of one declaration. Those that live side by side, in globals of their own, have a row each. */
interface Row {
  readonly name: string;
  readonly watches: readonly Watch[];
  readonly place: number | undefined;
}

export function namedVariables(
  watches: readonly Watch[],
  allocation: Allocation,
  separated: readonly Variable[],
  code: readonly Located[],
  program: Program,
): NamedVariable[] {
  const rows = rowsOf(watches, allocation, new Set(separated));
  const labels = labelsOf(rows);
  const mainTask = mainTaskNumber(program);
  const heldRanges = memoised(() => heldRangesOf(rows, code));
  return rows.map((row, index): NamedVariable => {
    const [{ declaration, variable, constant, point }] = row.watches;
    const isStatic = row.place !== undefined && variable?.volatile === true;
    const scopeOf = memoised(() => ({
      name: row.name,
      file: declaration.span.file,
      line: declaration.span.line,
      isLocal: !declaration.isTopLevel,
      ...declaration.scope(),
    }));
    const typeOf = memoised(() => (typeof variable?.format === "object" ? variable.format : declaration.type()));
    const unsetRanges = memoised(() => (isStatic && !variable.external ? rangesBefore(point, code, mainTask) : []));
    return {
      ...labels[index],
      place: row.place,
      constant: row.watches.every((it) => it.constant === constant) ? constant : undefined,
      isStatic,
      get scope(): NamedVariable["scope"] {
        return scopeOf();
      },
      get type(): ValueType {
        return typeOf();
      },
      get ranges(): readonly LocationRange[] {
        return heldRanges().get(row) ?? [];
      },
      get unsetRanges(): readonly AddressRange[] {
        return unsetRanges();
      },
    };
  });
}

function rowsOf(watches: readonly Watch[], allocation: Allocation, separated: ReadonlySet<Variable>): Row[] {
  const ownPlaceOf = ({ variable, declaration }: Watch): number | undefined => {
    if (variable?.declaration !== declaration.key || !(variable.volatile || separated.has(variable))) return undefined;
    if (variable.format === "hidden") return undefined;
    const place = allocation.get(variable) ?? GLOBAL_COUNT;
    return place < GLOBAL_COUNT ? place : undefined;
  };
  const groups = new Map<string, Watch[]>();
  for (const watch of watches) {
    if (watch.variable || watch.constant !== undefined) addTo(groups, `${keyOf(watch)} ${ownPlaceOf(watch)}`, watch);
  }
  const rows = [...groups.values()].flatMap((group): Row[] => {
    const [{ variable, declaration }] = group;
    // A shared variable has its name only once it is known how it is exported.
    const name = variable?.external ? variable.name : declaration.name;
    return name === undefined ? [] : [{ name, watches: group, place: ownPlaceOf(group[0]) }];
  });
  const rankOf = ({ watches: [{ variable, declaration }] }: Row): number => {
    if (variable?.external) return variable.fixed ?? GLOBAL_COUNT;
    return GLOBAL_COUNT + (declaration.isTopLevel ? 1 : 2);
  };
  return rows.sort((a, b) => rankOf(a) - rankOf(b));
}

function labelsOf(rows: readonly Row[]): Pick<NamedVariable, "name" | "longName">[] {
  const fileOf = ({ watches }: Row): string => watches[0].declaration.span.file;
  const nameOfFile = fileNamer(rows.map(fileOf));
  const namesakes = new Map<string, Row[]>();
  for (const row of rows) addTo(namesakes, row.name, row);
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const all = namesakes.get(row.name) ?? [];
    const { file, line } = row.watches[0].declaration.span;
    const site = all.some((it) => fileOf(it) !== file) ? `${nameOfFile(file)}:${line}` : `line ${line}`;
    const label = `${row.name} (${site})`;
    const count = counts.get(label) ?? 0;
    // The first has the bare name, which leaves the label to a copy of it.
    const isFirst = all[0] === row;
    if (!isFirst) counts.set(label, count + 1);
    const longName = count === 0 ? label : `${row.name} (${site}, copy ${count + 1})`;
    return { name: isFirst ? row.name : longName, longName };
  });
}

/** Adds a range, or makes the last one longer. */
function extend(ranges: LocationRange[], next: LocationRange): void {
  const last = ranges.at(-1);
  const isAlike = last?.chunk === next.chunk && last.place === next.place && last.constant === next.constant;
  const isAdjacent = isAlike && last.end === next.start;
  if (isAdjacent) ranges[ranges.length - 1] = { ...last, end: next.end };
  else ranges.push(next);
}

function heldRangesOf(rows: readonly Row[], code: readonly Located[]): Map<Row, LocationRange[]> {
  const ranges = new Map(rows.map((row): [Row, LocationRange[]] => [row, []]));
  const byWatch = new Map(rows.flatMap((row) => row.watches.map((watch) => [watch, ranges.get(row)])));
  for (const { line, ...range } of code) {
    for (const [watch, place] of line.locations?.() ?? [])
      extend(byWatch.get(watch) ?? [], { ...range, place, constant: watch.constant });
  }
  return ranges;
}

/** The code that runs before a point: a launcher, the main task's set-up, and what was lowered earlier. */
function rangesBefore(point: number, code: readonly Located[], mainTask: number): AddressRange[] {
  const ranges: AddressRange[] = [];
  for (const { line, ...range } of code) {
    const isSetUp = !line.origin && range.chunk.kind === "task" && range.chunk.number <= mainTask;
    if (isSetUp || originsOf(line).some((it) => (it.point ?? point) < point)) extend(ranges, range);
  }
  return ranges;
}
