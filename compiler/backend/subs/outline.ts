// The outliner fills the subs that whole functions have left free. It shares any repeated code that is worth the time
// of a call, whether that is an inlined function's body, a part of one, or code that was never a function.

import { memoised } from "../../../common/memoise.js";
import { sizeOf } from "../../bytecode/encoding.js";
import { GLOBAL_COUNT, LOCAL_COUNT, SUB_COUNT } from "../../bytecode/machine.js";
import { FINGERPRINT_VARIABLE } from "../../bytecode/program.js";
import { CALL_ROUNDS, callWeigher } from "../../ir/cost-model.js";
import { variablesOf } from "../../ir/def-use.js";
import type { TaskCode } from "../../ir/ir.js";
import { calleesOf } from "../../ir/tasks.js";
import type { Plan } from "../../plan.js";
import type { Allocation } from "../allocate.js";
import { bytesIn, keyOf, type Line } from "../code.js";
import { candidatesOf, looseKeyOf, type SubCandidate } from "./parameters.js";
import { findRepeats, type Keying, nonOverlapping, type Repeat } from "./repeats.js";
import { TaskLines } from "./task-lines.js";

/** The most lines that are compared in detail, in each of the two searches for each sub. */
const MAX_WORK = 20_000;
/** The firmware stores a sub in one byte more than its length. */
const LEAST_GAIN = 1;

export interface Outlined {
  readonly tasks: readonly (readonly Line[])[];
  readonly subs: readonly (readonly Line[])[];
}

/** The subs that it is given are those of whole functions. */
export function outline(
  code: readonly TaskCode[],
  { tasks: lines, subs: functions }: Outlined,
  allocation: Allocation,
  plan: Plan,
): Outlined {
  const weigh = callWeigher(bytesIn([...lines, ...functions].flat()), plan.speed);
  const keys = { exact: memoised(keyOf), loose: memoised(looseKeyOf) };
  const describeAll = (): TaskLines[] =>
    code.map((task, index) => describe(task, lines[index], allocation, plan, weigh));
  // One sub with parameters may gain most at first, and less in the end than several without.
  const greedy = chooseSubs(describeAll(), functions, keys, false);
  const other = greedy.passedOverExact ? chooseSubs(describeAll(), functions, keys, true) : greedy;
  return other.gain > greedy.gain ? other : greedy;
}

type Keyings = Record<"exact" | "loose", Keying>;

interface Attempt extends Outlined {
  readonly gain: number;
  readonly passedOverExact: boolean;
}

function chooseSubs(
  tasks: readonly TaskLines[],
  functions: Outlined["subs"],
  keys: Keyings,
  prefersExact: boolean,
): Attempt {
  const subs = [...functions];
  let gain = 0;
  let passedOverExact = false;
  while (subs.length < SUB_COUNT) {
    const exact = bestOf(findRepeats(tasks, keys.exact), tasks);
    const best = exact && prefersExact ? exact : bestOf(findRepeats(tasks, keys.loose), tasks, exact);
    if (!best) break;
    gain += best.gain;
    passedOverExact ||= exact !== undefined && exact !== best && exact.gain > best.gain / 2;
    const calls = best.calls(subs.length);
    subs.push(best.body());
    for (const [index, task] of tasks.entries()) {
      const own = calls.filter((call) => call.task === index);
      if (own.length > 0) task.replace(best.length, new Map(own.map((call) => [call.start, call.lines])));
      else for (const place of best.claims) if (place < GLOBAL_COUNT) task.spare.delete(place);
    }
  }
  return { tasks: tasks.map((task) => task.lines), subs, gain, passedOverExact };
}

function describe(
  task: TaskCode,
  lines: readonly Line[],
  allocation: Allocation,
  plan: Plan,
  weigh: (weight: number) => number,
): TaskLines {
  const own = new Set([task, ...calleesOf(task)].flatMap((it) => [...variablesOf(it)]));
  const pinned = new Set<number>();
  const used = new Set<number>();
  for (const [variable, place] of allocation) {
    if (variable.storage === "timer" || (place >= GLOBAL_COUNT && !own.has(variable))) continue;
    used.add(place);
    const isWatched = plan.isDebug && variable.global;
    if (isWatched || variable.volatile || variable.interruptible || variable.fixed !== undefined) pinned.add(place);
  }
  // The last global is left alone, since a host takes what it finds there for a fingerprint.
  const places = Array.from({ length: GLOBAL_COUNT + LOCAL_COUNT[plan.target] }, (_, place) => place).reverse();
  const spare = new Set(places.filter((place) => !used.has(place) && place !== FINGERPRINT_VARIABLE));
  return new TaskLines(lines, pinned, spare, weigh);
}

/** Looks at the repeats in the order of what they could gain at most, while that is more than the best so far. */
function bestOf(
  repeats: readonly Repeat[],
  tasks: readonly TaskLines[],
  known?: SubCandidate,
): SubCandidate | undefined {
  const gainBoundOf = ({ occurrences, length, bytes }: Repeat): number =>
    nonOverlapping(occurrences, length).reduce(
      (sum, { task, start }) =>
        sum + Math.max(bytes - sizeOf("call") - CALL_ROUNDS * tasks[task].callWeight(start, length), 0),
      -bytes,
    );
  let best = known;
  let work = 0;
  const candidates = repeats.map((repeat) => ({ repeat, bound: gainBoundOf(repeat) }));
  for (const { repeat, bound } of candidates.sort((a, b) => b.bound - a.bound)) {
    if (bound <= (best?.gain ?? LEAST_GAIN) || work > MAX_WORK) break;
    work += nonOverlapping(repeat.occurrences, repeat.length).length * repeat.length;
    for (const candidate of candidatesOf(repeat, tasks))
      if (candidate.gain > (best?.gain ?? LEAST_GAIN)) best = candidate;
  }
  return best;
}
