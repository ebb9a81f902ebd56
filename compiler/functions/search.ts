// Chooses the functions that become subs. A build with every call inlined shows which are worth trying, and the sizes
// of further builds decide, since only those show what the copies gained by being specialised.

import { leastBy } from "../../common/least-by.js";
import { bytesIn, type Line } from "../backend/code.js";
import { Shortage } from "../backend/shortage.js";
import { MEMORY_BYTES } from "../bytecode/machine.js";
import { sizeOfProgram, type WatchableProgram } from "../bytecode/program.js";
import { callWeigher } from "../ir/cost-model.js";
import { stepsOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import { copyOfTask, type TaskCode, type Unit } from "../ir/ir.js";
import { snapshotOf } from "../ir/snapshot.js";
import type { Plan } from "../plan.js";
import { type Candidate, type Choice, candidatesIn, estimator } from "./candidates.js";
import { splitAtCalls } from "./copies.js";
import { extractSub } from "./extract.js";
import { profileOf } from "./profile.js";

/** The further builds may together take this many steps, but there is always room for one. */
const MAX_WORK = 1500;
const MAX_BUILDS = 4;
/** An estimate may be this many bytes too low. */
const ESTIMATE_ERROR = 12;
/** A build that takes all the work must promise to save this share of the program. */
const LEAST_SHARE = 0.12;

export interface Built {
  readonly outcome: WatchableProgram | Shortage;
  /** The code of all the tasks and subs. There is none if the variables did not suffice. */
  readonly lines: readonly Line[];
}

/** Optimises the unit in place, and generates its code. */
export type Builder<Result extends Built> = (unit: Unit, asWritten: readonly TaskCode[]) => Result;

/** `fresh` gives the unit as it was lowered. */
export function smallestBuild<Result extends Built>(fresh: () => Unit, plan: Plan, build: Builder<Result>): Result {
  const inlined = fresh();
  const asWritten = inlined.tasks.map(copyOfTask);
  let best = build(inlined, asWritten);
  if (!plan.optimises) return best;
  const profile = profileOf(inlined.tasks, best.lines, plan.speed);
  const callees = new Set([...profile.keys()].map(({ callee }) => callee));
  if (callees.size === 0) return best;

  // The builds share their variables, and a program's debug information looks at them later.
  const keepVariables = (): (() => void) => snapshotOf({ ...inlined, tasks: asWritten });
  let restoreVariables = keepVariables();
  const split = fresh();
  for (const task of split.tasks) splitAtCalls(task);
  const candidates = candidatesIn(split, callees, plan);
  const freshSplit = snapshotOf(split);
  const bytes = bytesIn(best.lines);
  const estimate = estimator(candidates, profile, callWeigher(bytes, plan.speed));
  const neighboursOf = ({ wanted }: Choice): Choice[] =>
    candidates.map((it) => estimate(new Set(candidates.filter((other) => wanted.has(other) !== (other === it)))));

  const builds = Math.min(Math.floor(MAX_WORK / asWritten.flatMap(stepsOf).length), MAX_BUILDS);
  const slack = builds > 1 ? ESTIMATE_ERROR : -LEAST_SHARE * bytes;
  let current = estimate(new Set());
  const tried = new Set([keyOf(current, candidates)]);
  const likeliest = climb(current, neighboursOf);
  for (let count = 0; count < Math.max(builds, 1); count++) {
    const untried = [likeliest, ...neighboursOf(count === 0 ? likeliest : current)].filter(
      (it) => !tried.has(keyOf(it, candidates)) && it.gain + slack > current.gain,
    );
    const choice = leastBy(untried, ({ gain }) => -gain);
    if (!choice) break;
    tried.add(keyOf(choice, candidates));
    const built = build(withSubs(freshSplit(), split, choice.subs), asWritten);
    if (sizeOf(built) >= sizeOf(best)) continue;
    best = built;
    current = choice;
    restoreVariables = keepVariables();
  }
  restoreVariables();
  return best;
}

/** Adds or drops one candidate at a time, for as long as that promises more. */
function climb(start: Choice, neighboursOf: (choice: Choice) => Choice[]): Choice {
  const next = leastBy(neighboursOf(start), ({ gain }) => -gain);
  return next && next.gain > start.gain ? climb(next, neighboursOf) : start;
}

function keyOf({ subs }: Choice, candidates: readonly Candidate[]): string {
  return subs.map(({ copies }) => candidates.findIndex((it) => it.copies.includes(copies[0]))).join();
}

/** A program that does not fit is larger than any that does. The firmware adds a return to each sub. */
function sizeOf({ outcome, lines }: Built): number {
  if (outcome instanceof Shortage) return lines.length > 0 ? MEMORY_BYTES + bytesIn(lines) : Number.POSITIVE_INFINITY;
  return sizeOfProgram(outcome) + outcome.chunks.filter(({ kind }) => kind === "sub").length;
}

/** `unit` is a copy of `original`, in which the candidates were found. */
function withSubs(unit: Unit, original: Unit, chosen: readonly Candidate[]): Unit {
  const copies = unit.tasks.flatMap(({ blocks }) => blocks);
  const copyOf = new Map(original.tasks.flatMap(({ blocks }) => blocks).map((block, at) => [block, copies[at]]));
  const subs = chosen.map(({ copies, isExclusive }, number) =>
    extractSub(copies, number, isExclusive, (block) => copyOf.get(block) ?? block),
  );
  for (const task of unit.tasks) task.blocks = [...blocksInOrder(task)];
  return { ...unit, subs };
}
