// Finds an interval for each node of the value graph. A recurrence is widened to a fixed point. If that finds no bound
// and its loops are counted, it is followed turn by turn instead.
import { componentsOf, postorder } from "../../../common/graph-loops.js";
import type { Range } from "../../ir/ir.js";
import { overlap, union, within } from "../../ir/range.js";
import { around, fits, isBounded, magnitudeOf, UNBOUNDED } from "./intervals.js";
import type { ValueGraph, ValueNode } from "./value-graph.js";

/** By the nodes' ids. A value that no run can give has none. */
export type Intervals = (Range | undefined)[];

/** Nodes that depend on each other, each after its inputs unless those are carried. */
export type Component = readonly ValueNode[];

/** How often a recurrence can go round. With `endsAtHeader`, its last round ends in its loop's first block. */
export interface Rounds {
  readonly count: number;
  readonly endsAtHeader: boolean;
  /** Whether the rounds are counted from wherever in the loop it starts afresh. */
  readonly isFromReset?: boolean;
}

export interface Equations {
  evaluate(node: ValueNode, intervals: Intervals): Range | undefined;
  /** Whether its bounds are whole numbers. */
  isWhole(node: ValueNode): boolean;
  roundsOf(component: Component): Rounds | undefined;
  /** May change the equations of a recurrence that has been solved, and says whether to solve it again. */
  revise?(component: Component, intervals: Intervals): boolean;
}

/** Past this, a bound that still grows is taken for infinite. */
const LIMIT = 2 ** 34;
/** Stands for any bound that no build could hold. */
const HUGE = 2 ** 60;
/** A whole bound is widened to the limit of one of these numbers of bits, and a fraction's by this factor. */
const WHOLE_BITS = [4, 7, 8, 10, 12, 14, 15, 16, 20, 24, 28, 31, 32];
const GROWTH = 1.25;
/** A bound is widened to the values that the program tests for, but only this often. */
const MAX_TESTED_WIDENINGS = 40;
const NARROWINGS = 6;
/** A recurrence is followed for at most this many evaluations of a node. */
const MAX_WORK = 1_000_000;

export const isCarried = ({ carriedFrom }: ValueNode): boolean => carriedFrom !== undefined;
export const canFollow = (component: Component, { count }: Rounds): boolean => count * component.length <= MAX_WORK;

/** Each comes after those that it depends on. */
export function componentsIn({ nodes, usersOf }: ValueGraph): Component[] {
  return componentsOf(nodes, usersOf, ({ inputs }) => inputs).map((component) => {
    if (component.length === 1) return component;
    const inside = new Set(component);
    return postorder(component, ({ inputs, carriedFrom }) =>
      inputs.slice(0, carriedFrom).filter((it) => inside.has(it)),
    );
  });
}

export function solve(components: readonly Component[], equations: Equations): Intervals {
  const intervals: Intervals = new Array(components.reduce((count, { length }) => count + length, 0)).fill(undefined);
  for (const component of components) {
    const [first] = component;
    if (component.length === 1 && !first.inputs.includes(first))
      intervals[first.id] = equations.evaluate(first, intervals);
    else {
      do new Recurrence(component, equations, intervals).solve();
      while (equations.revise?.(component, intervals));
    }
  }
  return intervals;
}

class Recurrence {
  constructor(
    private readonly component: Component,
    private readonly equations: Equations,
    private readonly intervals: Intervals,
  ) {}

  solve(): void {
    const { component, equations, intervals } = this;
    this.clear();
    this.widen();
    for (let round = 0; round < NARROWINGS && this.sweep((_, __, next) => next); round++);
    // A sum that wraps can grow when its operands shrink, so narrowing alone may not end at a fixed point.
    this.widen();
    const phis = component.filter(isCarried);
    const isGood = (phi: ValueNode): boolean => equations.isWhole(phi) && fits(intervals[phi.id] ?? around(0));
    const rounds = phis.every(isGood) ? undefined : equations.roundsOf(component);
    if (rounds && canFollow(component, rounds)) this.follow(rounds, new Map(phis.map((it) => [it, intervals[it.id]])));
  }

  private clear(): void {
    for (const { id } of this.component) this.intervals[id] = undefined;
  }

  /** Evaluates each node once, and says whether a carried phi has changed. `merge` gives such a phi's interval. */
  private sweep(merge: (phi: ValueNode, old: Range, next: Range) => Range, nodes: Component = this.component): boolean {
    const { equations, intervals } = this;
    let hasChanged = false;
    for (const node of nodes) {
      const old = intervals[node.id];
      let next = equations.evaluate(node, intervals);
      if (isCarried(node)) {
        // Infinite bounds can cancel, and then nothing is known.
        if (next && (Number.isNaN(next.min) || Number.isNaN(next.max))) next = UNBOUNDED;
        next = old && next ? merge(node, old, next) : (next ?? old);
        hasChanged ||= old?.min !== next?.min || old?.max !== next?.max;
      }
      intervals[node.id] = next;
    }
    return hasChanged;
  }

  private widen(): void {
    for (let round = 0, isGrowing = true; isGrowing; round++) {
      let tested: number[] | undefined;
      isGrowing = this.sweep((phi, old, next) => {
        if (round < 2 || within(next, old)) return union(old, next);
        tested ??= round < MAX_TESTED_WIDENINGS ? this.testedValues() : [];
        const isWhole = this.equations.isWhole(phi);
        const min = next.min < old.min ? 0 - widened(-next.min, tested, -1, isWhole) : old.min;
        const max = next.max > old.max ? widened(next.max, tested, 1, isWhole) : old.max;
        return { min, max };
      });
    }
  }

  private testedValues(): number[] {
    return this.component.flatMap(({ test, inputs }) => {
      const other = test && this.intervals[inputs[1].id];
      // Narrowing finds the bounds that any other relation sets.
      if (!other || (test.relation !== "!=" && test.relation !== "==")) return [];
      return [other.min, other.max].flatMap((value) => [value - 1, value, value + 1].map((it) => it - test.offset));
    });
  }

  /** After n sweeps, the intervals hold for every run that has gone round fewer than n times. */
  private follow(
    { count, endsAtHeader, isFromReset }: Rounds,
    bounds: ReadonlyMap<ValueNode, Range | undefined>,
  ): void {
    const { component, intervals } = this;
    const merge = (phi: ValueNode, old: Range, next: Range): Range => {
      const grown = overlap(union(old, next), bounds.get(phi) ?? next) ?? old;
      return isBounded(grown) && magnitudeOf(grown) > HUGE ? around(HUGE) : grown;
    };
    this.clear();
    const body = component.filter((node) => !isCarried(node));
    if (isFromReset) this.sweep(merge, body);
    for (let round = 0; round < count; round++) if (!this.sweep(merge)) return;
    const header = component.find(isCarried)?.loop?.header;
    const isAtHeader = ({ block, test }: ValueNode): boolean => (test?.block ?? block) === header;
    this.sweep(merge, endsAtHeader ? component.filter(isAtHeader) : component);
    for (const phi of bounds.keys()) if (!intervals[phi.id]) intervals[phi.id] = bounds.get(phi);
  }
}

/** The next threshold at or above a bound. A lower bound is passed negated, with a `direction` of -1. */
function widened(bound: number, tested: readonly number[], direction: number, isWhole: boolean): number {
  let threshold = 0;
  if (bound > 0 && !isWhole)
    threshold = Math.max(bound, GROWTH ** Math.ceil(Math.log(bound) / Math.log(GROWTH) - 1e-9));
  if (bound > 0 && isWhole)
    threshold = WHOLE_BITS.map((bits) => 2 ** bits - Number(direction > 0)).find((it) => it >= bound) ?? Infinity;
  for (const value of tested) if (value * direction >= bound) threshold = Math.min(threshold, value * direction);
  return threshold > LIMIT ? Infinity : threshold;
}
