// Chooses what goes into the eight subs. Every call has been inlined, so this shares whatever repeats and is worth the
// time of a call: a function's body, the part of it that its arguments leave alike, or what was never a function.

import { memoised } from "../../../common/memoise.js";
import { sizeOf } from "../../bytecode/encoding.js";
import { GLOBAL_COUNT, LOCAL_COUNT, SUB_COUNT } from "../../bytecode/machine.js";
import { FINGERPRINT_VARIABLE } from "../../bytecode/program.js";
import { type TaskCode, variablesOf } from "../../ir/ir.js";
import type { Plan } from "../../plan.js";
import type { Allocation } from "../allocate.js";
import { bytesIn, keyOf, type Line } from "../code.js";
import { CALL_ROUNDS, looseKeyOf, type Sharing, sharingsOf } from "./parameters.js";
import { apart, findRepeats, type Repeat } from "./repeats.js";
import { TaskLines } from "./task-lines.js";

/** The lines that are compared closely, in each of the two searches for each sub. */
const MAX_WORK = 20_000;
/** The firmware stores a sub in one byte more than its length. */
const LEAST_GAIN = 1;
/** However seldom it runs, a round upsets the timing of a tune or a turn a little. */
const LEAST_PRICE = 0.75;
const [BYTES_PER_FACTOR, LEAST_FACTOR, GREATEST_FACTOR] = [100, 2, 6];

export interface Outlined {
  readonly tasks: readonly (readonly Line[])[];
  readonly subs: readonly (readonly Line[])[];
}

export function outline(
  code: readonly TaskCode[],
  lines: Outlined["tasks"],
  allocation: Allocation,
  plan: Plan,
): Outlined {
  // The larger the program, the smaller the share of it that a sub saves, while the loop that calls it slows as much.
  const factor = Math.min(Math.max(bytesIn(lines.flat()) / BYTES_PER_FACTOR, LEAST_FACTOR), GREATEST_FACTOR);
  const weigh = (price: number): number => (plan.speed > 0 ? Math.max(price * factor, LEAST_PRICE) : 0);
  const keys = { exact: memoised(keyOf), loose: memoised(looseKeyOf) };
  const describeAll = (): TaskLines[] =>
    code.map((task, index) => describe(task, lines[index], allocation, plan, weigh));
  // One sub with parameters may gain most at first, and less in the end than several without.
  const greedy = chooseSubs(describeAll(), keys, false);
  const other = greedy.passedOverExact ? chooseSubs(describeAll(), keys, true) : greedy;
  return other.gain > greedy.gain ? other : greedy;
}

type Keying = (line: Line, task: TaskLines) => string;

interface Attempt extends Outlined {
  readonly gain: number;
  readonly passedOverExact: boolean;
}

function chooseSubs(
  tasks: readonly TaskLines[],
  keys: Record<"exact" | "loose", Keying>,
  prefersExact: boolean,
): Attempt {
  const subs: Line[][] = [];
  const repeatsBy = (keying: Keying): Repeat[] =>
    findRepeats(
      tasks.map((task) => task.lines),
      (line, task) => keying(line, tasks[task]),
    );
  let [gain, passedOverExact] = [0, false];
  while (subs.length < SUB_COUNT) {
    const exact = bestOf(repeatsBy(keys.exact), tasks, undefined);
    const best = exact && prefersExact ? exact : bestOf(repeatsBy(keys.loose), tasks, exact);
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
  weigh: (price: number) => number,
): TaskLines {
  const own = variablesOf(task);
  const [pinned, used] = [new Set<number>(), new Set<number>()];
  for (const [variable, place] of allocation) {
    if (variable.storage === "timer" || (place >= GLOBAL_COUNT && !own.has(variable))) continue;
    used.add(place);
    const isWatched = plan.isDebug && variable.global;
    if (isWatched || variable.volatile || variable.interruptible || variable.fixed !== undefined) pinned.add(place);
  }
  // The last global is left alone, since a host takes what it finds there for a fingerprint.
  const places = Array.from({ length: GLOBAL_COUNT + LOCAL_COUNT[plan.target] }, (_, place) => place).reverse();
  return new TaskLines(
    lines,
    pinned,
    new Set(places.filter((place) => !used.has(place) && place !== FINGERPRINT_VARIABLE)),
    weigh,
  );
}

/** Looks at the repeats in the order of what they could gain at most, while that is more than the best so far. */
function bestOf(
  repeats: readonly Repeat[],
  tasks: readonly TaskLines[],
  known: Sharing | undefined,
): Sharing | undefined {
  const hopeOf = ({ occurrences, length, bytes }: Repeat): number =>
    apart(occurrences, length).reduce(
      (sum, { task, start }) =>
        sum + Math.max(bytes - sizeOf("call") - CALL_ROUNDS * tasks[task].priceOfCall(start, length), 0),
      -bytes,
    );
  let [best, work] = [known, 0];
  for (const { repeat, hope } of repeats
    .map((it) => ({ repeat: it, hope: hopeOf(it) }))
    .sort((a, b) => b.hope - a.hope)) {
    if (hope <= (best?.gain ?? LEAST_GAIN) || work > MAX_WORK) break;
    work += apart(repeat.occurrences, repeat.length).length * repeat.length;
    for (const sharing of sharingsOf(repeat, tasks)) if (sharing.gain > (best?.gain ?? LEAST_GAIN)) best = sharing;
  }
  return best;
}
