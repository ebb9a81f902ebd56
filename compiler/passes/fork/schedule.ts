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

/** Each helper starts as soon as its inputs are there, and the parent works ahead for as long as it would wait. */
export function scheduleOf(nodes: readonly Node[], shares: readonly Share[], overheads: Overheads): Schedule {
  const clock = new Clock(shares, overheads, "usual");
  const actions: Action[] = [];
  const done = new Set<Node>();
  const begun = new Set<Node>();
  const running: Share[] = [];
  const inputsOf = (share: Share): Set<Node> =>
    new Set(share.flatMap(({ before }) => before).filter((it) => clock.owners.get(it) !== share));
  const longestFirst = shares.toSorted((a, b) => roundsOfJob(b) - roundsOfJob(a));
  const unstarted = new Map(longestFirst.map((share) => [share, inputsOf(share)]));
  const act = (action: Action): void => {
    actions.push(action);
    clock.advance(action);
  };
  const finish = (finished: readonly Node[]): void => {
    for (const node of finished) done.add(node);
    for (const [share, missing] of unstarted) {
      for (const node of finished) missing.delete(node);
      if (missing.size > 0) continue;
      unstarted.delete(share);
      running.push(share);
      for (const node of share) begun.add(node);
      act({ kind: "start", share });
    }
  };
  finish([]);
  for (;;) {
    let isAhead = false;
    for (const node of nodes) {
      if (done.has(node) || begun.has(node)) continue;
      if (clock.owners.has(node) || !node.before.every((it) => done.has(it))) isAhead = true;
      else if (isAhead && running.length > 0 && !clock.wouldWait()) break;
      else {
        act({ kind: "run", node });
        finish([node]);
      }
    }
    if (running.length === 0) break;
    act({ kind: "join" });
    finish(running.splice(0).flat());
  }
  return { actions, time: done.size === nodes.length ? clock.time() : Number.POSITIVE_INFINITY };
}

/** The time of the same actions if every test goes its shorter way. */
export function leastTimeOf({ actions }: Schedule, overheads: Overheads): number {
  const clock = new Clock(sharesOf(actions), overheads, "least");
  for (const action of actions) clock.advance(action);
  return clock.time();
}

export const sharesOf = (actions: readonly Action[]): Share[] =>
  actions.flatMap((action) => (action.kind === "start" ? [action.share] : []));

class Clock {
  readonly owners = new Map<Node, Share>();
  private now: number;
  /** When the last of the running helpers will have ended. */
  private end: number | undefined;
  private helpersRounds = 0;

  constructor(
    shares: readonly Share[],
    private readonly overheads: Overheads,
    private readonly path: keyof Rounds,
  ) {
    for (const share of shares) for (const node of share) this.owners.set(node, share);
    // The parent first clears the count of the helpers that have ended.
    this.now = shares.length > 0 ? overheads.handOver : 0;
  }

  /** A helper runs from the very round that starts it. */
  advance(action: Action): void {
    const { handOver } = this.overheads;
    if (action.kind === "run") this.now += this.roundsOf(action.node);
    else if (action.kind === "join") {
      this.now = this.orEnd(this.now) + handOver;
      this.end = undefined;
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
    return this.now + this.helpersRounds * this.overheads.sideBySide;
  }

  private roundsOf(node: Node): number {
    const { owners } = this;
    return node.rounds[this.path] + Number(node.rivals.some((rival) => owners.get(rival) !== owners.get(node)));
  }

  /** The later of the two. Either may be a round out, so where they are close, the later is later than both on average. */
  private orEnd(time: number): number {
    const { end } = this;
    return end === undefined ? time : (time + end + Math.hypot(time - end, this.overheads.handOver)) / 2;
  }
}
