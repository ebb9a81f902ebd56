// Chooses which jobs of a stretch go to which helpers.

import { leastBy } from "../../../common/least-by.js";
import type { Node } from "./dependences.js";
import { type Job, layersOf, roundsOfJob } from "./jobs.js";
import { inOrder, type Overheads, type Share, scheduleOf } from "./schedule.js";

export interface Prices extends Overheads {
  /** The bytes of one helper, in rounds. */
  readonly helper: number;
  /** The shortest jobs to try. */
  readonly grains: readonly number[];
}

type CostOf = (shares: readonly Share[]) => number;

/** A helper may gain nothing until it has company, as when two share four equal jobs and then three do. */
const MOST_ADDED = 3;

/** There is none if no helper pays. */
export function chooseShares(nodes: readonly Node[], mostHelpers: number, prices: Prices): Share[] {
  const costOf: CostOf = (shares) => scheduleOf(nodes, shares, prices).time + shares.length * prices.helper;
  const dealt = prices.grains.map((grain) => dealLayers(layersOf(nodes, grain), mostHelpers, costOf));
  return leastBy(dealt, costOf) ?? [];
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
