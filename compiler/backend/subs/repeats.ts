// Finds sequences of code that occur more than once, and are entered only at the start and left only at the end.

import { addTo } from "../../../common/add-to.js";
import { bytesIn, type Line } from "../code.js";
import type { TaskLines } from "./task-lines.js";

const MAX_LENGTH = 400;
/** These end the task or belong to it, and would mean something else in a sub. Subs cannot nest. */
const NOT_OUTLINED: ReadonlySet<string> = new Set([
  "call",
  "stopAllTasks",
  "monitor",
  "endMonitor",
  "acquire",
  "release",
]);

export interface Occurrence {
  /** An index into the list of tasks. */
  readonly task: number;
  readonly start: number;
}

export interface Repeat {
  readonly length: number;
  readonly bytes: number;
  /** In order. They may overlap. */
  readonly occurrences: readonly Occurrence[];
}

interface Match extends Occurrence {
  /** The last line that it must take in, for the jumps from it and into it. */
  last: number;
  /** Loop counters that it has pushed and not yet counted down. */
  counters: number;
}

export type Keying = (line: Line, task: TaskLines) => string;

/** Lines are alike if their keys are, and their jumps go equally far. */
export function findRepeats(owners: readonly TaskLines[], keyOf: Keying): Repeat[] {
  const tasks = owners.map(({ lines }) => lines);
  const numbers = new Map<string, number>();
  const keys = tasks.map((lines, task) =>
    lines.map((line, index) => {
      // What a call and its return do to a monitor was measured, but not what they do to a resource that is held.
      if (NOT_OUTLINED.has(line.op) || line.isHolding) return undefined;
      const key = keyOf(line, owners[task]) + (line.to === undefined ? "" : ` ${line.to - index}`);
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      return numbers.get(key);
    }),
  );
  const sources = tasks.map(sourcesOfJumps);

  /** Takes in one more line, unless that ties it to something before its start. */
  const grow = (occurrence: Match, index: number): boolean => {
    const { task, start } = occurrence;
    const { to = start, op } = tasks[task][index];
    const entering = index > start ? sources[task].get(index) : undefined;
    occurrence.counters += Number(op === "pushCounter") - Number(op === "countDown");
    occurrence.last = Math.max(occurrence.last, to - 1, entering?.last ?? start);
    return to >= start && occurrence.counters >= 0 && (entering?.first ?? start) >= start;
  };

  const repeats: Repeat[] = [];
  const everywhere = tasks.flatMap((lines, task) =>
    lines.map((_, start): Match => ({ task, start, last: start, counters: 0 })),
  );
  // A family's members match over its length. It splits into one longer family for each distinct next line.
  const families = [{ members: everywhere, length: 0, bytes: 0 }];
  for (const { members, length, bytes } of families) {
    const byKey = new Map<number, Match[]>();
    for (const member of length < MAX_LENGTH ? members : []) {
      const key = keys[member.task][member.start + length];
      if (key === undefined || !grow(member, member.start + length)) continue;
      addTo(byKey, key, member);
    }
    for (const alike of byKey.values()) {
      const first = alike[0];
      const last = alike[alike.length - 1];
      if (first.task === last.task && last.start - first.start <= length) continue;
      const grown = bytes + bytesIn([tasks[first.task][first.start + length]]);
      const family = { members: alike, length: length + 1, bytes: grown };
      families.push(family);
      const occurrences = alike.filter((it) => it.last <= it.start + length && it.counters === 0);
      if (occurrences.length > 1) repeats.push({ length: family.length, bytes: family.bytes, occurrences });
    }
  }
  return repeats;
}

/** For each line that is jumped to, the first and the last line that do so. */
function sourcesOfJumps(lines: readonly Line[]): Map<number, Record<"first" | "last", number>> {
  const sources = new Map<number, Record<"first" | "last", number>>();
  for (const [index, { to }] of lines.entries()) {
    if (to !== undefined) sources.set(to, { first: sources.get(to)?.first ?? index, last: index });
  }
  return sources;
}

/** Picks occurrences that do not overlap, earliest first. */
export function nonOverlapping(occurrences: readonly Occurrence[], length: number): Occurrence[] {
  const chosen: Occurrence[] = [];
  for (const occurrence of occurrences) {
    const last = chosen.at(-1);
    if (last?.task !== occurrence.task || occurrence.start >= last.start + length) chosen.push(occurrence);
  }
  return chosen;
}
