// Bounds the error of every fraction, and gives more precision to those that lead to a result which needs it.

import { memoised } from "../../../common/memoise.js";
import { errors } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";
import type { Range, Step, Variable } from "../../ir/ir.js";
import { includes } from "../../ir/range.js";
import { toleranceOf } from "../printing.js";
import { isBitwise, isDivision, scalingOf } from "./denominators.js";
import { absoluteOf, magnitudeOf, ROUNDINGS } from "./intervals.js";
import { extremeGains, type Gain, linearFormOf, weightAt } from "./linear-forms.js";
import type { Ranges } from "./ranges.js";
import { type Groups, MAX_PRECISION, Scales } from "./scales.js";
import { type Intervals, solve } from "./solver.js";
import { sourcesOf, type ValueGraph, type ValueNode } from "./value-graph.js";

/** Rounding errors that add up in an endless loop are bounded for this many turns. */
export const ENDLESS_TURNS = 10_000;
/** With no more error than this, a value rounds to within 1 of JavaScript's. */
const MAX_ERROR = 1;
/** Once a value has two variables, more precision is cheap, so its error is brought down to this share. */
const REFINED_SHARE = 1 / 4;
/** A comparison is refined until it is wrong only within this share of what it compares with. */
const COMPARISON_SHARE = 1 / 128;

/** A place where a fraction decides something: it is rounded, given to the API or compared. */
interface Decision {
  readonly step: Step;
  readonly node?: ValueNode;
  readonly operands: readonly ValueNode[];
  readonly error: number;
  /** The error that is worth a second variable to get under. */
  readonly wanted: number;
}

export function chooseScales(
  graph: ValueGraph,
  ranges: Ranges,
  groups: Groups,
  refuse: (problem: Problem, step: Step) => void,
): Scales {
  const precisions = new Map<Variable | ValueNode, number>();
  let scales = new Scales(ranges, groups, precisions);
  if (graph.nodes.every((node) => ranges.isWhole(node))) return scales;

  let decisions = new ErrorBounds(graph, ranges, scales).decisions();
  for (let precision = 1; precision <= MAX_PRECISION; precision++) {
    const isRefined = ({ operands }: Decision): boolean => operands.some((node) => precisions.has(node));
    const isRough = (it: Decision): boolean => it.error > it.wanted * (isRefined(it) ? REFINED_SHARE : 1);
    const causes = new Set(decisions.filter(isRough).flatMap(causesOf));
    if (causes.size === 0) break;
    for (const node of causes) {
      precisions.set(node, precision);
      if (ranges.isWhole(node)) continue;
      if (node.variable) precisions.set(groups.of(node.variable), precision);
      for (const input of sourcesOf(node)) causes.add(input);
    }
    scales = new Scales(ranges, groups, precisions);
    decisions = new ErrorBounds(graph, ranges, scales).decisions();
  }
  for (const { step } of decisions.filter(({ error }) => !(error <= MAX_ERROR))) refuse(errors.imprecise(), step);
  // The slack is worked out from the present ranges, before they are replaced.
  const slacks = graph.nodes.map(scales.slackOf);
  ranges.refresh(({ id }) => slacks[id]);
  return scales;
}

const causesOf = ({ node, operands }: Decision): ValueNode[] => [...(node ? [node] : []), ...operands];

class ErrorBounds {
  private readonly solution = memoised(() =>
    solve(this.ranges.components, {
      isWhole: () => false,
      roundsOf: (component) => this.ranges.tripCounts.roundsOf(component, ENDLESS_TURNS),
      evaluate: (node, bounds): Range => {
        const isExact = this.ranges.isWhole(node) || !this.ranges.isReached(node);
        return { min: 0, max: isExact ? 0 : this.errorOf(node, bounds) };
      },
    }),
  );

  constructor(
    private readonly graph: ValueGraph,
    private readonly ranges: Ranges,
    private readonly scales: Scales,
  ) {}

  decisions(): Decision[] {
    const bounds = this.solution();
    const { isWhole } = this.ranges;
    return [...this.graph.operandsOf].flatMap(([step, operands]): Decision[] => {
      if (operands.every(isWhole) || !operands.every((it) => this.ranges.isReached(it))) return [];
      const node = this.graph.resultOf.get(step);
      const error = operands.reduce((sum, { id }) => sum + (bounds[id]?.max ?? 0), 0);
      if (step.kind === "branch" || node?.op === "sign") {
        // A test against zero has no size to go by but that of the value.
        const sizes = operands.map((it) => magnitudeOf(this.ranges.of(it)) || 8);
        return [{ step, operands, error, wanted: Math.min(MAX_ERROR, Math.min(...sizes) * COMPARISON_SHARE) }];
      }
      if (node && node.op in ROUNDINGS)
        return [{ step, node, operands, error: this.errorOf(node, bounds), wanted: MAX_ERROR }];
      return !node || isBitwise(node)
        ? [{ step, operands, error, wanted: toleranceOf(step, this.graph, this.ranges) ?? MAX_ERROR }]
        : [];
    });
  }

  private readonly slackOf = memoised((node: ValueNode) => (node.op === "pi" ? 0 : this.scales.slackOf(node)));
  private readonly linearFormOf = memoised((node: ValueNode) => linearFormOf(node, this.ranges.isWhole));

  private errorOf(node: ValueNode, bounds: Intervals): number {
    const errorIn = ({ id }: ValueNode): number => bounds[id]?.max ?? 0;
    const form = this.linearFormOf(node);
    const gains = form && extremeGains(form, (it) => this.ranges.of(it));
    if (!gains) return this.propagated(node, errorIn) + this.slackOf(node);
    const errorAt = (gain: number): number => {
      let error = 0;
      for (const [leaf, weight] of form.leaves) error += Math.abs(weightAt(weight, gain)) * errorIn(leaf) || 0;
      for (const [step, weight] of form.steps) error += Math.abs(weightAt(weight, gain)) * this.slackOf(step);
      return error;
    };
    return Math.max(...gains.map(errorAt)) + (form.gain ? this.fromGain(form.gain, errorIn) : 0);
  }

  /** What the error of the gain itself comes to. */
  private fromGain({ step, by, weight }: Gain, errorIn: (input: ValueNode) => number): number {
    if (errorIn(by) === 0) return 0;
    const withExactGain = this.propagated(step, (input) => (input === by ? 0 : errorIn(input)));
    return withExactGain < Infinity ? Math.abs(weight) * (this.propagated(step, errorIn) - withExactGain) : Infinity;
  }

  /** What the operands' errors come to in the result. */
  private propagated(node: ValueNode, errorIn: (input: ValueNode) => number): number {
    const { op, inputs } = node;
    const [a, b] = inputs;
    const size = (it: ValueNode): number => magnitudeOf(this.ranges.of(it));
    const scaling = scalingOf(node);
    if (scaling) return Math.abs(scaling.factor) * errorIn(scaling.input) || 0;
    if (op === "add" || op === "subtract") return errorIn(a) + errorIn(b);
    if (op === "multiply") return size(a) * errorIn(b) + (size(b) + errorIn(b)) * errorIn(a) || 0;
    if (op !== "remainder" && !isDivision(node)) return Math.max(0, ...sourcesOf(node).map(errorIn));

    const divisor = this.ranges.of(b);
    const step = errorIn(b) === 0 ? 1 / this.ranges.denominators[b.id] : 0;
    const least = (includes(divisor, 0) ? step : absoluteOf(divisor).min) - errorIn(b);
    if (least <= 0) return Infinity;
    const fromDivisor = (size(a) / least) * errorIn(b);
    return op === "remainder" ? errorIn(a) + fromDivisor : (errorIn(a) + fromDivisor) / least;
  }
}
