// The range of every value. A first solution takes what has no bound in sight for infinite, which tells the values that
// may wrap from those that must come out right. A second finds the ranges on the brick, where the former have 16 bits.
import { memoised } from "../../../common/memoise.js";
import { MAX_INT } from "../../bytecode/machine.js";
import type { NumberOp, Range } from "../../ir/ir.js";
import { ANY, exactly, overlap, soleValue, union, within } from "../../ir/range.js";
import { denominatorsOf, isDivision } from "./denominators.js";
import {
  absoluteOf,
  around,
  fits,
  INT32,
  intervalOf,
  isBounded,
  magnitudeOf,
  plus,
  quotientOf,
  ROUNDINGS,
  rounded,
  scaledBy,
  times,
  UNBOUNDED,
} from "./intervals.js";
import { extremeGains, isRounding, type LinearForm, linearFormOf, weightAt } from "./linear-forms.js";
import { type Component, canFollow, componentsIn, type Intervals, isCarried, solve } from "./solver.js";
import { isMeantToBeWide } from "./totals.js";
import { TripCounts } from "./trip-counts.js";
import { areSameValue, isClamp, isCopy, sourcesOf, type ValueGraph, type ValueNode } from "./value-graph.js";

/** What a recurrence with no bound in sight may hold if it has wide values in it, or if it is a fraction. */
const WIDE_CAP = around(2 ** 30);
const FRACTION_CAP = around(2 ** 15);
/** A wide total of fractions gives up at most this much of its range to them. */
const FINEST_TOTAL = 2 ** 10;
/** An inexact divisor that may be zero is refused later. Until then it is at least this. */
const LEAST_DIVISOR = 2 ** -15;
const ZERO = exactly(0);

/** What fixed point adds to a value, or takes from it, at most. */
export type Slack = (node: ValueNode) => number;

export class Ranges {
  readonly components: readonly Component[];
  readonly denominators: readonly number[];
  readonly tripCounts: TripCounts;
  /** The stores that keep a recurrence with no bound in sight within a range. With `ANY`, they wrap. */
  readonly caps: Map<ValueNode, Range> = new Map();
  /** What stands for `Infinity`: more than all that it meets. */
  infinity: number = MAX_INT;
  private ideal: Intervals = [];
  private onBrick: Intervals = [];
  private slackOf: Slack = () => 0;

  constructor(private readonly graph: ValueGraph) {
    this.components = componentsIn(graph);
    this.denominators = denominatorsOf(graph);
    this.ideal = this.solveIdeal(undefined);
    this.tripCounts = new TripCounts(graph, this.ideal, this.isWhole);
    const gainsByCounts = (component: Component): boolean =>
      component.some((node) => isCarried(node) && !fits(this.ideal[node.id] ?? ZERO)) &&
      this.tripCounts.roundsOf(component) !== undefined;
    if (this.components.some(gainsByCounts)) {
      this.ideal = this.solveIdeal(this.tripCounts);
      // A sum from one loop may be the count of another.
      this.tripCounts = new TripCounts(graph, this.ideal, this.isWhole);
    }
    // Tasks cannot take turns to write two variables, so what they share has 16 bits if it has no bound anyway.
    for (const [variable, definitions] of graph.definitionsOf) {
      if (!variable.volatile || graph.sharing.writersOf(variable).length < 2) continue;
      for (const node of definitions) if (this.isOpen(node) && this.isWhole(node)) this.caps.set(node, ANY);
    }
    this.refresh(this.slackOf);
    this.infinity = this.standInForInfinity();
    if (this.infinity > MAX_INT) this.refresh(this.slackOf);
  }

  readonly isWhole = ({ id }: ValueNode): boolean => this.denominators[id] === 1;

  of({ id }: ValueNode): Range {
    return this.onBrick[id] ?? ZERO;
  }

  isReached({ id }: ValueNode): boolean {
    return this.onBrick[id] !== undefined;
  }

  /** Whether it has no bound in sight. */
  isOpen({ id }: ValueNode): boolean {
    return !isBounded(this.ideal[id] ?? ZERO);
  }

  /** Whether it is kept in 16 bits though it may pass them. */
  wraps(node: ValueNode): boolean {
    const exact = this.mayWrap(node, this.onBrick) ? this.exactly(node, this.onBrick, false) : undefined;
    return exact !== undefined && !fits(exact);
  }

  /** Solves the ranges on the brick again, with the rounding that fixed point brings. */
  refresh(slackOf: Slack): void {
    this.slackOf = slackOf;
    this.onBrick = solve(this.components, {
      isWhole: this.isWhole,
      evaluate: (node, intervals) => this.evaluateOnBrick(node, intervals),
      roundsOf: (component) => this.tripCounts.roundsOf(component),
      revise: (component, intervals) => this.capRunaways(component, intervals),
    });
  }

  private solveIdeal(tripCounts: TripCounts | undefined): Intervals {
    return solve(this.components, {
      isWhole: this.isWhole,
      roundsOf: (component) => tripCounts?.roundsOf(component),
      evaluate: (node, intervals) => {
        const range = this.exactly(node, intervals, true);
        // A sum that may wrap may come out at either end.
        return range && !isBounded(range) && (node.op === "add" || node.op === "subtract") ? UNBOUNDED : range;
      },
    });
  }

  private evaluateOnBrick(node: ValueNode, intervals: Intervals): Range | undefined {
    const range = this.exactly(node, intervals, false);
    if (!range) return undefined;
    if (!fits(range) && this.mayWrap(node, intervals)) return node.op === "abs" ? { ...range, max: MAX_INT } : ANY;
    const cap = this.caps.get(node);
    return cap ? (overlap(range, cap) ?? cap) : range;
  }

  /** Sums of 16-bit values with no bound in sight wrap. So do their changes of sign, which only -32768 can fail. */
  private mayWrap(node: ValueNode, intervals: Intervals): boolean {
    const { op, inputs } = node;
    if (this.caps.get(node) === ANY) return true;
    if (!this.isOpen(node) || !this.isWhole(node) || this.isInLongLoop(node)) return false;
    if (!inputs.every((input) => this.isWhole(input) && fits(intervals[input.id] ?? ZERO))) return false;
    if (op === "multiply") return inputs.some(({ id }) => within(intervals[id] ?? ZERO, around(1)));
    return op === "add" || op === "subtract" || op === "abs" || op === "divide" || op === "floorDivide";
  }

  /** The nodes of the recurrences that have no bound in sight, and yet are sure to need more than 16 bits. */
  private readonly longRunning = memoised((): ReadonlySet<ValueNode> => {
    const isLong = (component: Component): boolean => {
      const rounds = this.tripCounts.roundsOf(component);
      if (rounds && !canFollow(component, rounds)) return true;
      return isMeantToBeWide(component, this.graph, this.ideal);
    };
    return new Set(this.components.filter((component) => component.length > 1 && isLong(component)).flat());
  });

  private isInLongLoop(node: ValueNode): boolean {
    return this.longRunning().has(node);
  }

  private capRunaways(component: Component, intervals: Intervals): boolean {
    const runsAway = (node: ValueNode): boolean => {
      const range = intervals[node.id] ?? ZERO;
      return isCarried(node) && (!isBounded(range) || (this.isOpen(node) && !within(range, INT32)));
    };
    const stores = new Set(component.filter(runsAway));
    if (stores.size === 0) return false;
    const inside = new Set(component);
    for (const node of stores)
      if (node.op === "phi" || node.op === "pi")
        for (const input of sourcesOf(node)) if (inside.has(input)) stores.add(input);
    const isWide = (node: ValueNode): boolean =>
      !inside.has(node) && !this.isOpen(node) && !fits(intervals[node.id] ?? ZERO);
    const takesWide = this.isInLongLoop(component[0]) || component.some((node) => this.addendsOf(node).some(isWide));
    const uncapped = [...stores].filter((node) => node.step && node.op !== "phi" && !this.caps.has(node));
    for (const node of uncapped) this.caps.set(node, this.capOf(node, takesWide));
    return uncapped.length > 0;
  }

  private capOf(node: ValueNode, takesWide: boolean): Range {
    if (!takesWide) return this.isWhole(node) ? ANY : FRACTION_CAP;
    const denominator = Math.min(this.denominators[node.id] || FINEST_TOTAL, FINEST_TOTAL);
    return around(WIDE_CAP.max / 2 ** Math.ceil(Math.log2(denominator)));
  }

  private addendsOf(node: ValueNode): readonly ValueNode[] {
    return ["add", "subtract", "set", "phi"].includes(node.op) ? node.inputs : [];
  }

  private standInForInfinity(): number {
    const { nodes, operandsOf } = this.graph;
    const infinities = nodes.filter(({ value }) => value !== undefined && !Number.isFinite(value));
    if (infinities.length === 0) return MAX_INT;
    const holders = this.graph.descendantsOf(infinities, (user) => isCopy(user) || isClamp(user));
    const meetings = [...[...holders].map(({ inputs }) => inputs), ...operandsOf.values()];
    const peers = meetings.filter((all) => all.some((it) => holders.has(it))).flat();
    const isBeyond = (node: ValueNode): boolean => !holders.has(node) && !(this.isOpen(node) && fits(this.of(node)));
    return Math.max(MAX_INT, ...peers.filter(isBeyond).map((node) => Math.floor(magnitudeOf(this.of(node))) + 1));
  }

  /** The result before any wrap. `isIdeal` says whether what has no bound is infinite. */
  private exactly(node: ValueNode, intervals: Intervals, isIdeal: boolean): Range | undefined {
    const { op, inputs, value } = node;
    if (op === "input") return node.range ?? (isIdeal ? UNBOUNDED : ANY);
    const slack = isIdeal ? 0 : this.slackOf(node);
    if (op === "constant")
      return widenedBy(exactly(Number.isFinite(value) ? (value ?? 0) : Math.sign(value ?? 0) * this.infinity), slack);
    if (op === "phi") {
      let all: Range | undefined;
      for (const { id } of inputs) all = all && intervals[id] ? union(all, intervals[id]) : (all ?? intervals[id]);
      return all && widenedBy(all, slack);
    }
    const a = intervals[inputs[0].id];
    const b = inputs.length > 1 ? intervals[inputs[1].id] : a;
    if (!a || !b) return undefined;
    if (op === "pi") return this.refined(node, a, b, slack);
    const range = widenedBy(this.unrounded(node, op, a, b), slack);
    const round = ROUNDINGS[op];
    if (round) return rounded(range, round);
    const linear = isIdeal || !this.isOpen(node) ? this.byLinearForm(node, intervals, isIdeal) : undefined;
    const result = (linear && overlap(range, linear)) ?? range;
    return this.isWhole(node) ? { min: Math.ceil(result.min - 1e-6) + 0, max: Math.floor(result.max + 1e-6) } : result;
  }

  private unrounded(node: ValueNode, op: NumberOp, a: Range, b: Range): Range {
    const [first, second] = node.inputs;
    if (isDivision(node)) {
      const least = Math.abs(soleValue(b) ?? 0) || 1 / this.denominators[second.id] || LEAST_DIVISOR;
      return quotientOf(a, b, Math.min(least, absoluteOf(b).min || least));
    }
    if (op === "multiply" && areSameValue(first, second)) return times(absoluteOf(a), absoluteOf(a));
    return intervalOf(op, a, b, node.inputs.every(this.isWhole));
  }

  private readonly linearFormOf = memoised((node: ValueNode) => linearFormOf(node, ({ op }) => op === "int16"));

  private byLinearForm(node: ValueNode, intervals: Intervals, isIdeal: boolean): Range | undefined {
    const form = node.op === "add" || node.op === "subtract" ? this.linearFormOf(node) : undefined;
    const gains = form && extremeGains(form, ({ id }) => intervals[id]);
    if (!gains) return undefined;
    const ranges = gains.map((gain) => this.formAt(form, gain, intervals, isIdeal));
    return ranges.every((range) => range !== undefined) ? ranges.reduce(union) : undefined;
  }

  private formAt(form: LinearForm, gain: number, intervals: Intervals, isIdeal: boolean): Range | undefined {
    let range = ZERO;
    for (const [leaf, weight] of form.leaves) {
      const part = intervals[leaf.id];
      // What cancels may have wrapped on the way.
      if (!part || !isBounded(part) || (!isIdeal && this.isOpen(leaf))) return undefined;
      range = plus(range, scaledBy(part, weightAt(weight, gain)));
    }
    for (const [step, weight] of form.steps) {
      // A shift of more than 32 bits drops the rest.
      const safe = step.op === "shiftLeft" ? around(2 ** 15) : INT32;
      if (step.op.startsWith("shift") && !within(intervals[step.inputs[0].id] ?? ZERO, safe)) return undefined;
      const slack = isIdeal || step.op === "pi" ? 0 : this.slackOf(step);
      range = widenedBy(range, Math.abs(weightAt(weight, gain)) * (slack + Number(isRounding(step))));
    }
    return range;
  }

  private refined(node: ValueNode, value: Range, other: Range, slack: number): Range | undefined {
    const { relation, offset, through, tested } = node.test ?? ({} as never);
    const isWhole = this.isWhole(node);
    const gap = relation.length === 1 && this.isWhole(tested) && this.isWhole(node.inputs[1]) ? 1 : 0;
    let allowed = other;
    if (relation === "!=") {
      const excluded = isWhole ? (soleValue(other) ?? Number.NaN) - offset : Number.NaN;
      return overlap(value, {
        min: value.min + Number(excluded === value.min),
        max: value.max - Number(excluded === value.max),
      });
    }
    if (relation[0] === "<") allowed = { min: -Infinity, max: other.max - gap };
    if (relation[0] === ">") allowed = { min: other.min + gap, max: Infinity };
    if (through) allowed = around(through === "abs" ? allowed.max : Math.sqrt(Math.max(allowed.max + slack, 0)));
    const { min, max } = widenedBy(plus(allowed, exactly(-offset)), slack);
    return overlap(value, isWhole ? { min: Math.ceil(min - 1e-9) + 0, max: Math.floor(max + 1e-9) } : { min, max });
  }
}

function widenedBy(range: Range, slack: number): Range {
  return slack === 0 ? range : { min: range.min - slack, max: range.max + slack };
}
