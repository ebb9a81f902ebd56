// The last resort in a jam. Its way may be long, but within one zone it finds one whenever there is any.
import { Branches } from "./branches.js";
import type { Move } from "./joint-search.js";
import type { Goal, Mover } from "./movers.js";
import { type Step, stepsAmong } from "./passing.js";
import { beside, leadsOn, type Ways, zonesOf } from "./reach.js";
import type { Effort } from "./safe-intervals.js";

/** The moves that take `leader` to its goal. `crossings` has where each vehicle stands. */
export function shuntThrough(
  movers: readonly Mover[],
  crossings: readonly number[],
  leader: Mover,
  goal: Goal,
  effort: Effort,
): Move[] | undefined {
  const start = crossings[leader.index];
  effort.spent += leader.exits.length;
  const own = zonesOf(leader).zoneOf;
  const near = movers.filter(({ index }) => own[crossings[index]] === own[start]);
  // Any of them may be sent anywhere, so only the roads that are open to all will do.
  const exits = leader.exits.map((_, crossing) => near.reduce((open, it) => open & it.exits[crossing], 0b1111));
  const ways: Ways = { grid: leader.grid, exits };
  const { zoneOf } = zonesOf(ways);
  const isInZone = (crossing: number): boolean => zoneOf[crossing] === zoneOf[start];
  if (!isInZone(goal.crossing)) return undefined;
  const branches = new Branches(ways, isInZone, start);
  const others = crossings.filter((it) => it !== start && isInZone(it));
  for (const last of stepsAmong(branches, start, others)) {
    effort.spent++;
    if (last.to !== goal.crossing) continue;
    const steps: Step[] = [];
    for (let step: Step | undefined = last; step; step = step.previous) steps.push(step);
    const yard = new Yard(ways, branches, crossings);
    for (const [index, step] of steps.reverse().entries()) yard.take(step, steps.at(index + 1));
    effort.spent += yard.moves.length;
    return yard.moves;
  }
  return undefined;
}

class Yard {
  readonly moves: Move[] = [];
  /** By crossing. */
  private readonly vehicles: Map<number, number>;

  constructor(
    private readonly ways: Ways,
    private readonly branches: Branches,
    crossings: readonly number[],
  ) {
    const inZone = [...crossings.entries()].filter(([, crossing]) => branches.neighbours[crossing]);
    this.vehicles = new Map(inZone.map(([vehicle, crossing]) => [crossing, vehicle]));
  }

  /** Spreads the others as this step and the next need them, and makes the step. */
  take({ from, to, within, beyond }: Step, next?: Step): void {
    const { branches, vehicles } = this;
    const back = branches.of(to, from);
    const onward = next && branches.of(to, next.to) !== back ? next : undefined;
    // The areas are its next crossing, the branch that it will leave behind, the one that it goes on to, and the rest.
    const wanted = [0, within - beyond, onward?.within ?? 0, beyond - (onward?.within ?? 0)];
    const areaOf = (crossing: number): number => {
      if (crossing === to) return 0;
      if (branches.of(to, crossing) === back) return 1;
      return onward && branches.of(to, crossing) === branches.of(to, onward.to) ? 2 : 3;
    };
    for (;;) {
      const taken = [...vehicles.keys()].filter((it) => it !== from && branches.of(from, it) === branches.of(from, to));
      const surplus = wanted.map((count, area) => taken.filter((it) => areaOf(it) === area).length - count);
      const spare = taken.filter((it) => surplus[areaOf(it)] > 0);
      if (spare.length === 0) break;
      const isEnd = (it: number): boolean => !vehicles.has(it) && surplus[areaOf(it)] < 0;
      this.shiftAlong(this.pathFrom(spare, isEnd, (_, there) => there !== from));
    }
    this.move(from, to);
  }

  /** Empties the first crossing and fills the last, and leaves the others as full or as empty as they were. */
  private shiftAlong(path: readonly number[]): void {
    let end = path.length - 1;
    for (let index = end - 1; index >= 0; index--) {
      if (!this.vehicles.has(path[index])) continue;
      for (let at = index; at < end; at++) this.move(path[at], path[at + 1]);
      end = index;
    }
  }

  /** Against a one-way road, it goes the long way round, and all on that round go round once with it. */
  private move(from: number, to: number): void {
    const { vehicles } = this;
    const mayDrive = (here: number, there: number): boolean =>
      leadsOn(this.ways.exits, here, this.heading(here, there));
    const round = mayDrive(from, to) ? [from, to] : this.pathFrom([from], (it) => it === to, mayDrive);
    const runners = round.flatMap((crossing, at) =>
      vehicles.has(crossing) ? [{ at, end: at + round.length - Number(at === 0) }] : [],
    );
    while (runners.some(({ at, end }) => at < end)) {
      for (const runner of runners) {
        const [here, there] = [runner.at, runner.at + 1].map((at) => round[at % round.length]);
        const vehicle = vehicles.get(here);
        if (vehicle === undefined || runner.at === runner.end || vehicles.has(there)) continue;
        this.moves.push({ vehicle, heading: this.heading(here, there) });
        vehicles.delete(here);
        vehicles.set(there, vehicle);
        runner.at++;
      }
    }
  }

  private heading(from: number, to: number): number {
    // North and south come first, as in a lot of one column they differ from east and west by nothing.
    return [1, 3, 0].find((it) => beside(this.ways.grid, from, it) === to) ?? 2;
  }

  private pathFrom(
    sources: readonly number[],
    isEnd: (crossing: number) => boolean,
    mayGo: (here: number, there: number) => boolean,
  ): number[] {
    const previous = new Map<number, number | undefined>(sources.map((source) => [source, undefined]));
    for (const here of previous.keys()) {
      if (isEnd(here)) {
        const path: number[] = [];
        for (let at: number | undefined = here; at !== undefined; at = previous.get(at)) path.push(at);
        return path.reverse();
      }
      for (const there of this.branches.neighbours[here])
        if (!previous.has(there) && mayGo(here, there)) previous.set(there, here);
    }
    throw new Error("A branch has less room than was counted.");
  }
}
