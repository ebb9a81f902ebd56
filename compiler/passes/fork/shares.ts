// Chooses which pieces of a stretch go to which helpers.

import { leastBy } from "../../../common/least-by.js";
import type { Node } from "./dependences.js";
import { type Job, layersOf, roundsOfJob } from "./jobs.js";
import { type Overheads, type Share, scheduleOf } from "./schedule.js";

export interface Prices extends Overheads {
  /** The bytes of one helper, in rounds. */
  readonly helper: number;
  /** The shortest jobs to try. */
  readonly grains: readonly number[];
}

type CostOf = (shares: readonly Share[]) => number;

/** A helper may gain nothing until it has company, as when two share four equal jobs and then three do. */
const MOST_ADDED = 3;
/** Balancing moves at most this many pieces at a time. */
const MOST_MOVED = 4;
/** A move must gain this many rounds, since what it hands over may take a variable. */
const LEAST_GAIN = 0.05;
/** Each move schedules the stretch again, so this limits the total number of pieces scheduled. */
const MAX_WORK = 100_000;

/** There is none if no helper pays. */
export function chooseShares(nodes: readonly Node[], mostHelpers: number, prices: Prices): Share[] {
  const costOf: CostOf = (shares) => scheduleOf(nodes, shares, prices).time + shares.length * prices.helper;
  const dealt = prices.grains.map((grain) => dealLayers(layersOf(nodes, grain), mostHelpers, costOf));
  return balance(nodes, leastBy(dealt, costOf) ?? [], costOf);
}

/** Adds helpers to whichever layer gains most by each, while any does. */
function dealLayers(layers: readonly (readonly Job[])[], mostHelpers: number, costOf: CostOf): Share[] {
  let layout: Share[][] = layers.map(() => []);
  for (;;) {
    const used = layout.flat().length;
    const cost = costOf(layout.flat());
    const options = layers.flatMap((jobs, at) => {
      const most = Math.min(MOST_ADDED, mostHelpers - used, jobs.length - layout[at].length);
      const counts = Array.from({ length: most }, (_, added) => layout[at].length + added + 1);
      return counts.flatMap((count) => sharingsOf(jobs, count)).map((shares) => layout.with(at, shares));
    });
    const gainOf = (option: Share[][]): number => (cost - costOf(option.flat())) / (option.flat().length - used);
    const larger = options.filter((option) => option.flat().length > used);
    const best = leastBy(larger, (option) => -gainOf(option));
    if (!best || gainOf(best) <= 0) return layout.flat();
    layout = best;
  }
}

/** Some ways to deal jobs to this many helpers. The parent keeps the last share, the first or none. */
function sharingsOf(jobs: readonly Job[], helpers: number): Share[][] {
  return [dealInRuns, dealLongestFirst].flatMap((deal) => {
    const withParent = deal(jobs, helpers + 1);
    return [withParent.slice(0, -1), withParent.slice(1), deal(jobs, helpers)].map((hands) =>
      hands.filter(({ length }) => length > 0).map(inOrder),
    );
  });
}

/** Neighbours stay together, so that the first helper can start before the last job's readings are made. */
function dealInRuns(jobs: readonly Job[], count: number): Node[][] {
  const hands = Array.from({ length: count }, (): Node[] => []);
  const total = roundsOfJob(jobs.flat());
  let dealt = 0;
  for (const job of jobs) {
    const rounds = roundsOfJob(job);
    hands[Math.floor(((dealt + rounds / 2) * count) / total)].push(...job);
    dealt += rounds;
  }
  return hands;
}

function dealLongestFirst(jobs: readonly Job[], count: number): Node[][] {
  const hands = Array.from({ length: count }, (): Node[] => []);
  for (const job of jobs.toSorted((a, b) => roundsOfJob(b) - roundsOfJob(a))) leastBy(hands, roundsOfJob)?.push(...job);
  return hands;
}

/** Whole jobs seldom come out even. This moves a few pieces at a time to a task that has time to spare. */
function balance(nodes: readonly Node[], dealt: Share[], costOf: CostOf): Share[] {
  let shares = dealt;
  let cost = costOf(shares);
  let work = 0;
  for (let improved = shares.length > 0; improved; ) {
    improved = false;
    for (const moved of nodes.flatMap(runsFrom)) {
      const without = shares.map((share) => share.filter((node) => !moved.includes(node)));
      const options = [without, ...without.map((share, at) => without.with(at, inOrder([...share, ...moved])))];
      for (const option of options.map((it) => it.filter(({ length }) => length > 0))) {
        work += nodes.length;
        if (work > MAX_WORK) return shares;
        const other = costOf(option);
        if (other > cost - LEAST_GAIN) continue;
        shares = option;
        cost = other;
        improved = true;
      }
    }
  }
  return shares;
}

/** The short runs of pure pieces that begin with this one, in which each has only the next depending on it. */
function runsFrom(first: Node): Node[][] {
  const run: Node[] = [];
  for (let node: Node | undefined = first; node?.isPure && run.length < MOST_MOVED; ) {
    run.push(node);
    node = node.after.length === 1 ? node.after[0] : undefined;
  }
  return run.map((_, last) => run.slice(0, last + 1));
}

const inOrder = (nodes: readonly Node[]): Node[] => nodes.toSorted((a, b) => a.index - b.index);
