// List scheduling: given each helper's share, the order of what their parent does, and how long it all takes.

import type { Node, Rounds } from "./dependences.js";
import { roundsOfJob } from "./jobs.js";

/** The pieces that one helper does, in the source's order. */
export type Share = readonly Node[];

/** What the parent does next. A join waits for all the helpers that it has started. */
export type Action =
  | { readonly kind: "run"; readonly node: Node }
  | { readonly kind: "start"; readonly share: Share }
  | { readonly kind: "join" };

/** Both are in rounds of a task that runs alone. */
export interface Overheads {
  /** An instruction that starts, ends or waits for a helper. */
  readonly handOver: number;
  /** What a helper's instruction adds to the rounds of all the tasks that are running. */
  readonly sideBySide: number;
}

export interface Schedule {
  readonly actions: readonly Action[];
  /** In rounds, with those that it takes from other tasks. Infinite if helpers would have to wait for each other. */
  readonly time: number;
}

/** In place of a helper's index among the shares. */
const PARENT = -1;

export const inOrder = (nodes: readonly Node[]): Share => nodes.toSorted((a, b) => a.index - b.index);

/** Each helper starts as soon as its inputs are there, and the parent works ahead for as long as it would wait. */
export function scheduleOf(nodes: readonly Node[], given: readonly Share[], overheads: Overheads): Schedule {
  // Of the helpers that can start at once, the longest goes first.
  const shares = given.toSorted((a, b) => roundsOfJob(b) - roundsOfJob(a));
  const owners = ownersOf(nodes, shares);
  const clock = new Clock(owners, overheads, "usual");
  const actions: Action[] = [];
  const running: Share[] = [];
  const isBegun = nodes.map(() => false);
  // These count the dependences that are not yet met: of the parent's pieces, and of each helper on other tasks.
  const unmet = nodes.map(({ before }) => before.length);
  const unmetBy = shares.map(() => 0);
  for (const { index, before } of nodes)
    for (const earlier of before)
      if (owners[index] !== PARENT && owners[index] !== owners[earlier.index]) unmetBy[owners[index]]++;
  const finish = ({ index, after }: Node): void => {
    for (const next of after) {
      const owner = owners[next.index];
      if (owner === PARENT) unmet[next.index]--;
      else if (owner !== owners[index]) unmetBy[owner]--;
    }
  };
  const act = (action: Action): void => {
    actions.push(action);
    clock.advance(action);
  };
  const startThoseReady = (): void => {
    for (let helper = unmetBy.indexOf(0); helper >= 0; helper = unmetBy.indexOf(0)) {
      unmetBy[helper] = Number.POSITIVE_INFINITY;
      running.push(shares[helper]);
      for (const { index } of shares[helper]) isBegun[index] = true;
      act({ kind: "start", share: shares[helper] });
    }
  };
  for (;;) {
    startThoseReady();
    let isAhead = false;
    for (const node of nodes) {
      if (isBegun[node.index]) continue;
      if (owners[node.index] !== PARENT || unmet[node.index] > 0) isAhead = true;
      else if (isAhead && running.length > 0 && !clock.wouldWait()) break;
      else {
        isBegun[node.index] = true;
        act({ kind: "run", node });
        finish(node);
        startThoseReady();
      }
    }
    if (running.length === 0) break;
    act({ kind: "join" });
    for (const share of running.splice(0)) share.forEach(finish);
  }
  return { actions, time: isBegun.includes(false) ? Number.POSITIVE_INFINITY : clock.time() };
}

function ownersOf(nodes: readonly Node[], shares: readonly Share[]): number[] {
  const owners = nodes.map(() => PARENT);
  for (const [helper, share] of shares.entries()) for (const { index } of share) owners[index] = helper;
  return owners;
}

/** The time of the same actions if every test goes its shorter way. */
export function leastTimeOf(nodes: readonly Node[], { actions }: Schedule, overheads: Overheads): number {
  const clock = new Clock(ownersOf(nodes, sharesOf(actions)), overheads, "least");
  for (const action of actions) clock.advance(action);
  return clock.time();
}

export const sharesOf = (actions: readonly Action[]): Share[] =>
  actions.flatMap((action) => (action.kind === "start" ? [action.share] : []));

class Clock {
  private now = 0;
  private joins = 0;
  /** When the last of the running helpers will have ended. */
  private end: number | undefined;
  private helpersRounds = 0;

  constructor(
    private readonly owners: readonly number[],
    private readonly overheads: Overheads,
    private readonly path: keyof Rounds,
  ) {}

  /** A helper runs from the very round that starts it. */
  advance(action: Action): void {
    const { handOver } = this.overheads;
    if (action.kind === "run") this.now += this.roundsOf(action.node);
    else if (action.kind === "join") {
      this.now = this.orEnd(this.now) + handOver;
      this.end = undefined;
      this.joins++;
    } else {
      const rounds = action.share.reduce((sum, node) => sum + this.roundsOf(node), handOver);
      this.end = this.orEnd(this.now + rounds);
      this.helpersRounds += rounds;
      this.now += handOver;
    }
  }

  wouldWait(): boolean {
    return this.now < (this.end ?? 0);
  }

  time(): number {
    const { handOver, sideBySide } = this.overheads;
    // Only a fork with one join has to clear its count of the helpers that have ended.
    return this.now + (this.joins === 1 ? handOver : 0) + this.helpersRounds * sideBySide;
  }

  private roundsOf(node: Node): number {
    const { owners } = this;
    return node.rounds[this.path] + Number(node.rivals.some((rival) => owners[rival.index] !== owners[node.index]));
  }

  /** The later of the two. Either may be a round out, so where they are close, the later is later than both on average. */
  private orEnd(time: number): number {
    const { end } = this;
    return end === undefined ? time : (time + end + Math.sqrt((time - end) ** 2 + this.overheads.handOver)) / 2;
  }
}
