// Forks independent arithmetic over spare tasks. A round runs one instruction of every task, and each task more makes
// it only a tenth longer. This works on selected code, where a statement is one instruction.

import { leastBy } from "../../../common/least-by.js";
import { memoised } from "../../../common/memoise.js";
import { ROUND_TIMES } from "../../bytecode/machine.js";
import { costModelOf } from "../../ir/cost-model.js";
import { loopsOf } from "../../ir/graph.js";
import type { Helper } from "../../ir/helpers.js";
import { type Block, copyOfTask, type Step, type TaskCode } from "../../ir/ir.js";
import type { Plan } from "../../plan.js";
import { balance } from "./balance.js";
import { dependencesOf, freeCopiesIn, type Node } from "./dependences.js";
import { stopLeftOvers } from "./left-overs.js";
import { applySchedule } from "./rewrite.js";
import { type Action, leastTimeOf, type Schedule, scheduleOf, sharesOf } from "./schedule.js";
import { chooseShares, type Prices } from "./shares.js";
import { type Stretch, stepsOfPiece, stretchesOf } from "./stretches.js";

/** The last two of the brick's ten are left for a launcher and for the host. */
const MOST_TASKS = 8;
/** Its start, its stop, its last instruction, and half of a join. */
const HELPER_BYTES = 13;
/** A fork must save this share of the time of its loop. */
const LEAST_SHARE = 0.2;
/** A program may grow by this many times the share of a loop's time that it saves. */
const GROWTH = 1.5;
/** A larger program may grow only by as many bytes as one of this size, since the loop is then one of many. */
const MOST_COUNTED_BYTES = 1500;
/** No fork of a shorter stretch saves a round. */
const LEAST_STEPS = 10;
const GRAINS = [4, 12, 36];
/** At these prices whatever can run side by side does. */
const FREE: Prices = { handOver: 0, sideBySide: 0, helper: 0, grains: [1, 3] };

export interface Forking {
  readonly tasks: readonly TaskCode[];
  /** By how many bytes the program may grow for it. */
  readonly worth: number;
}

interface Candidate {
  readonly task: TaskCode;
  readonly stretch: Stretch;
  readonly nodes: readonly Node[];
  readonly prices: Prices;
  /** The share of its loop's time that a round is. */
  readonly sharePerRound: number;
}

interface Fork extends Candidate {
  readonly actions: readonly Action[];
  readonly share: number;
}

/**
 * Gives forked copies of the tasks, each with fewer helpers than the last, for as long as any pay. `bytes` is the size
 * of the program without them. `isFree` disregards what they cost.
 */
export function* forkingsOf(
  tasks: readonly TaskCode[],
  plan: Plan,
  bytes: number,
  isFree: boolean,
): Generator<Forking> {
  if (!plan.optimises || plan.speed === 0 || !plan.spendsVariables) return;
  const bytesPerShare = isFree ? Number.POSITIVE_INFINITY : GROWTH * Math.min(bytes, MOST_COUNTED_BYTES);
  for (let spare = MOST_TASKS - tasks.length; spare > 0; ) {
    const copies = tasks.map(copyOfTask);
    const candidates = copies.flatMap((task) => candidatesIn(task, copies, plan, bytesPerShare));
    const forks = chooseForks(candidates, spare);
    if (forks.length === 0) return;
    const helpers: Helper[] = [];
    for (const task of copies) {
      const first = helpers.length;
      for (const { stretch, actions } of forks.filter((it) => it.task === task))
        helpers.push(...applySchedule(task, stretch.pieces, actions, tasks.length + helpers.length));
      if (helpers.length === first) continue;
      task.helpers = helpers.slice(first);
      stopLeftOvers(task, task.helpers);
    }
    yield { tasks: copies, worth: forks.reduce((sum, { share }) => sum + share * bytesPerShare, 0) };
    spare = helpers.length - 1;
  }
}

function candidatesIn(task: TaskCode, tasks: readonly TaskCode[], plan: Plan, bytesPerShare: number): Candidate[] {
  const isFree = bytesPerShare === Number.POSITIVE_INFINITY;
  const freeCopies = memoised(() => freeCopiesIn(task));
  const shares = memoised(() => sharesPerRoundIn(task, freeCopies()));
  const { roundMs, taskMs } = ROUND_TIMES[plan.target];
  // Any other task with a loop may be running, and loses as much time to a helper as the parent does.
  const slowed = 1 + tasks.filter((other) => other !== task && loopsOf(other).length > 0).length;
  const sideBySide = (slowed * taskMs) / (roundMs + taskMs);
  return stretchesOf(task).flatMap((stretch): Candidate[] => {
    const steps = stretch.pieces.flatMap(stepsOfPiece).length;
    if (steps < LEAST_STEPS && !isFree) return [];
    const sharePerRound = shares().get(stretch.block) ?? 0;
    if (steps * sharePerRound < LEAST_SHARE && !isFree) return [];
    const helper = HELPER_BYTES / (sharePerRound * bytesPerShare);
    const prices = isFree ? FREE : { handOver: 1, sideBySide, helper, grains: GRAINS };
    return [{ task, stretch, nodes: dependencesOf(stretch.pieces, freeCopies()), prices, sharePerRound }];
  });
}

/** For each block, the share of its loop's time that one round there is, by the cost model. */
function sharesPerRoundIn(task: TaskCode, freeCopies: ReadonlySet<Step>): Map<Block, number> {
  const lean = copyOfTask(task);
  for (const block of lean.blocks) block.statements = block.statements.filter((it) => !freeCopies.has(it));
  const costs = costModelOf(lean, 1);
  return new Map(task.blocks.map((block, at) => [block, costs.at(lean.blocks[at])]));
}

/** The stretch that gains most has the first pick of the spare tasks. */
function chooseForks(candidates: readonly Candidate[], spare: number): Fork[] {
  const forks = candidates.flatMap((candidate) => forkOf(candidate, spare) ?? []);
  const best = leastBy(forks, ({ share }) => -share);
  if (!best) return [];
  const stepsIn = ({ stretch }: Candidate): Step[] => stretch.pieces.flatMap(stepsOfPiece);
  const taken = new Set(stepsIn(best));
  const apart = forks.filter((fork) => !stepsIn(fork).some((step) => taken.has(step)));
  return [best, ...chooseForks(apart, spare - sharesOf(best.actions).length)];
}

function forkOf(candidate: Candidate, spare: number): Fork | undefined {
  const { nodes, prices, sharePerRound } = candidate;
  const dealt = chooseShares(nodes, spare, prices);
  const alone = scheduleOf(nodes, [], prices);
  const shareOf = ({ time }: Schedule): number => (alone.time - time) * sharePerRound;
  // Balancing takes a while, and seldom doubles the gain.
  const isPromising = prices === FREE || shareOf(scheduleOf(nodes, dealt, prices)) >= LEAST_SHARE / 2;
  if (dealt.length === 0 || !isPromising) return undefined;
  const forked = scheduleOf(nodes, balance(nodes, dealt, prices), prices);
  const share = shareOf(forked);
  // Long arms may seldom be taken, so the fork must not lose where they are skipped.
  const pays = share >= LEAST_SHARE && leastTimeOf(nodes, forked, prices) <= leastTimeOf(nodes, alone, prices);
  return pays || prices === FREE ? { ...candidate, actions: forked.actions, share } : undefined;
}
