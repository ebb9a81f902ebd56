// Walkers of several kinds in one maze, all at the same step. They do not hinder each other.

import { type Random, seededRandom } from "../../../common/random.js";
import { crossingNumber } from "../../world/grid.js";
import type { Maze } from "./maze.js";
import { anySuccessor, RULES, successorsBy, type WalkerKind } from "./rules.js";

export const MAX_WALKERS = 100_000;
/** Far more than the random rule needs in any of the packaged mazes. */
export const DEFAULT_CAP = 20_000_000;

export interface RaceOptions {
  readonly kinds: readonly WalkerKind[];
  /** Of each kind. */
  readonly walkers: number;
  readonly seed: number;
  /** Each walker starts on a cell and with a heading of its own, the same for every kind. */
  readonly scatter?: boolean;
}

export interface Standing {
  readonly kind: WalkerKind;
  /** Still in the maze. */
  readonly left: number;
  /** These two are of the walkers that got out, and null while none has. */
  readonly meanSteps: number | null;
  readonly mostSteps: number | null;
}

interface Walker {
  state: number;
  /** Each has its own, so that the result does not depend on how the steps are sliced. */
  readonly random: Random;
  /** The steps by the rule before its next random choice. */
  untilChance: number;
  /** The length of the cycle that it is known to be caught in, or 0. */
  cycleLength: number;
}

/** The walkers of one kind. */
class Team {
  inside: Walker[];
  private readonly successors: Int32Array;
  private readonly exit: number;
  private readonly stepsOut: number[] = [];

  constructor(
    readonly kind: WalkerKind,
    private readonly maze: Maze,
    { walkers, seed, scatter }: RaceOptions,
  ) {
    this.successors = successorsBy(RULES[kind], maze);
    this.exit = crossingNumber(maze.grid, maze.exit);
    const start = 4 * crossingNumber(maze.grid, maze.start.crossing) + maze.start.heading;
    const cells = scatter ? [...maze.walls.keys()].filter((cell) => !maze.walls[cell]) : [];
    const seeds = seededRandom(seed);
    this.inside = Array.from({ length: walkers }, (): Walker => {
      const random = seededRandom(seeds() * 2 ** 32);
      const state = scatter ? 4 * cells[Math.floor(random() * cells.length)] + Math.floor(4 * random()) : start;
      return { state, random, untilChance: this.drawGap(random), cycleLength: 0 };
    });
    this.advance(0, 0);
  }

  get standing(): Standing {
    const { kind, stepsOut } = this;
    const left = this.inside.length;
    if (stepsOut.length === 0) return { kind, left, meanSteps: null, mostSteps: null };
    const meanSteps = stepsOut.reduce((sum, steps) => sum + steps) / stepsOut.length;
    return { kind, left, meanSteps, mostSteps: stepsOut.reduce((a, b) => Math.max(a, b)) };
  }

  advance(done: number, steps: number): void {
    this.inside = this.inside.filter((walker) => {
      const taken = RULES[this.kind].chance > 0 ? this.walkWithChance(walker, steps) : this.walkByRule(walker, steps);
      if (this.isOut(walker)) this.stepsOut.push(done + taken);
      return !this.isOut(walker);
    });
  }

  private isOut({ state }: Walker): boolean {
    return state >> 2 === this.exit;
  }

  /** One draw from the geometric distribution stands for a draw at every step. */
  private drawGap(random: Random): number {
    const { chance } = RULES[this.kind];
    return chance > 0 ? Math.floor(Math.log(1 - random()) / Math.log(1 - chance)) : 0;
  }

  /** This and the two below give the steps taken, which are fewer than asked if the walker got out. */
  private follow(walker: Walker, steps: number): number {
    const { successors, exit } = this;
    let { state } = walker;
    let taken = 0;
    for (; taken < steps && state >> 2 !== exit; taken++) state = successors[state];
    walker.state = state;
    return taken;
  }

  private walkWithChance(walker: Walker, steps: number): number {
    let taken = 0;
    while (taken < steps && !this.isOut(walker)) {
      if (walker.untilChance > 0) {
        const followed = this.follow(walker, Math.min(walker.untilChance, steps - taken));
        walker.untilChance -= followed;
        taken += followed;
      } else {
        walker.state = anySuccessor(this.maze, walker.state, walker.random());
        walker.untilChance = this.drawGap(walker.random);
        taken++;
      }
    }
    return taken;
  }

  /** With no random choice, a state that repeats is a cycle (found by Brent's method), so whole cycles are skipped. */
  private walkByRule(walker: Walker, steps: number): number {
    let taken = 0;
    let mark = walker.state;
    let markedAt = 0;
    while (walker.cycleLength === 0 && taken < steps && !this.isOut(walker)) {
      walker.state = this.successors[walker.state];
      taken++;
      if (walker.state === mark) walker.cycleLength = taken - markedAt;
      else if (taken > 2 * markedAt) {
        mark = walker.state;
        markedAt = taken;
      }
    }
    if (walker.cycleLength === 0) return taken;
    this.follow(walker, (steps - taken) % walker.cycleLength);
    return steps;
  }
}

export class MazeRace {
  /** How many steps each remaining walker has taken. */
  steps: number = 0;
  private readonly teams: readonly Team[];

  constructor(
    readonly maze: Maze,
    options: RaceOptions,
  ) {
    this.teams = [...new Set(options.kinds)].map((kind) => new Team(kind, maze, options));
  }

  get standings(): Standing[] {
    return this.teams.map((team) => team.standing);
  }

  /** Takes a few nanoseconds for each step of each walker that is left. */
  advance(steps: number): void {
    for (const team of this.teams) team.advance(this.steps, steps);
    this.steps += steps;
  }

  /** The walkers of a kind on each cell, by crossing number. */
  crowds(kind: WalkerKind): Uint32Array {
    const counts = new Uint32Array(this.maze.walls.length);
    for (const { state } of this.teams.find((team) => team.kind === kind)?.inside ?? []) counts[state >> 2]++;
    return counts;
  }
}
