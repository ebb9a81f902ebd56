// The back end after instruction selection, in order.

import type { SourceMapEntry, WatchableProgram } from "../bytecode/program.js";
import type { Replay } from "../bytecode/replay.js";
import { Refusal } from "../diagnostics/diagnostic.js";
import type { TaskCode, Unit } from "../ir/ir.js";
import { calleesOf } from "../ir/tasks.js";
import type { Plan } from "../plan.js";
import { bestBlockOrder } from "./block-order.js";
import { type Line, withReturns } from "./code.js";
import { clearWatchedPlaces } from "./debug-allocation.js";
import { Emitter } from "./emit.js";
import { closeJoins, markHelpers, type Part, partsOf, withHandOversPinned } from "./helpers.js";
import { type Located, link } from "./link.js";
import { LocationLists } from "./location-lists.js";
import { namedVariables } from "./named-variables.js";
import { cuesOf, mayWrap, replayOf } from "./replay.js";
import { lackOfMemory, lackOfVariables, type Shortage } from "./shortage.js";
import { allocateUnit } from "./subs/function-places.js";
import { numberedByFirstCall } from "./subs/numbering.js";
import { outline } from "./subs/outline.js";
import { mergeTails } from "./tail-merging.js";
import { addTrampolines } from "./trampolines.js";

/** `asWritten` has the tasks as they were before any pass. `onLines` gets the code even if it does not fit. */
export function generate(
  unit: Unit,
  asWritten: readonly TaskCode[],
  plan: Plan,
  onLines?: (lines: Line[]) => void,
): WatchableProgram {
  const { allocation, separated } = measuringShortage(
    () => allocateUnit(unit, plan),
    (refusal) => lackOfVariables(refusal, unit.tasks, plan),
  );
  if (plan.isDebug) clearWatchedPlaces(unit.tasks[0], allocation, separated);
  const locationLists = new LocationLists(unit.watches, asWritten, allocation, plan);
  const isReplayed = asWritten.some(mayWrap);
  const parts = partsOf(unit.tasks, plan, locationLists);
  const split = { ...unit, tasks: parts.map(({ task }) => task) };
  const linesOf = (part: Part): readonly Line[] => {
    const entry = new Emitter(part.task, allocation, part.locationLists, part.plan, isReplayed).run();
    if (plan.optimises) mergeTails(entry);
    return addTrampolines(closeJoins(bestBlockOrder(entry).lines()), plan);
  };
  const called = new Set(unit.tasks.flatMap((task) => [...calleesOf(task)]));
  const whole = {
    tasks: parts.map(linesOf),
    subs: unit.subs?.map((task) => (called.has(task) ? withReturns(linesOf({ task, plan, locationLists })) : [])) ?? [],
  };
  const code = plan.usesSubs
    ? numberedByFirstCall(outline(split.tasks, whole, withHandOversPinned(unit.tasks, allocation), plan))
    : whole;
  onLines?.([...code.tasks, ...code.subs].flat());
  const { program, located } = measuringShortage(
    () => link(split, code, allocation, plan),
    (refusal) => lackOfMemory(refusal, [...code.tasks, ...code.subs].flat()),
  );
  const replay = replayOf(asWritten, allocation, plan);
  addReplay(program.sourceMap, located, [...code.tasks, ...code.subs], replay, asWritten.length);
  markHelpers(program, located, unit.tasks);
  const variables = namedVariables(unit.watches, allocation, separated, located, program);
  return { ...program, isDebug: plan.isDebug, variables };
}

function measuringShortage<Result>(work: () => Result, measure: (refusal: Refusal) => Shortage): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? measure(error) : error;
  }
}

/** `entries` and `located` list the same instructions. */
function addReplay(
  entries: readonly SourceMapEntry[],
  located: readonly Located[],
  parts: readonly (readonly Line[])[],
  replay: Replay | undefined,
  ownTasks: number,
): void {
  if (!replay || entries.length === 0) return;
  Object.assign(entries[0], { replay });
  const instructions = new Set(located.map(({ line }) => line));
  const cues = new Map(parts.flatMap((lines) => [...cuesOf(lines, instructions, replay.volatile, ownTasks)]));
  for (const [index, { line }] of located.entries())
    if (cues.has(line)) Object.assign(entries[index], { cue: cues.get(line) });
}
