// Picks the scale of each fraction: a variable holds its value times that whole number. Arithmetic stays exact while
// that is affordable. A value that is rounded gets one variable, or two once it has been found to need the precision.
import { addTo } from "../../../common/add-to.js";
import { memoised } from "../../../common/memoise.js";
import { UnionFind } from "../../../common/union-find.js";
import { MAX_INT } from "../../bytecode/machine.js";
import { cellVariablesOf } from "../../ir/def-use.js";
import type { Variable } from "../../ir/ir.js";
import { union } from "../../ir/range.js";
import { exactRatio, lcm, nearRatio, type Ratio } from "../rationals.js";
import { naturalScale, scalingOf } from "./denominators.js";
import { magnitudeOf } from "./intervals.js";
import { weightsOf } from "./linear-forms.js";
import type { Ranges } from "./ranges.js";
import { sourcesOf, type ValueGraph, type ValueNode } from "./value-graph.js";

/** The most that a rounded value may reach at its scale: in one variable, in two that are quick to work on, and in two. */
const CAPACITIES = [Math.floor(MAX_INT * 0.99), 2 ** 23, 2 ** 30];
/** The same for an exact value: in variables, and within a formula. */
const EXACT_CAPACITY = { stored: 2 ** 30, unstored: 2 ** 40 } as const;
const CONSTANT_BITS = [20, 25, 30];
export const MAX_PRECISION = CAPACITIES.length - 1;
const MAX_SCALE = 2 ** 30;

/** The variables that are laid out alike, and the nodes that are put in them. */
export class Groups {
  private readonly partition = new UnionFind<Variable>();
  private readonly definitions = new Map<Variable, ValueNode[]>();

  constructor(private readonly graph: ValueGraph) {
    const defined = graph.nodes.flatMap((node) => (node.step && node.variable ? [[node, node.variable] as const] : []));
    for (const [{ step }, variable] of defined) {
      const cells = step?.kind === "load" || step?.kind === "store" ? cellVariablesOf(step) : [];
      for (const cell of cells) this.partition.join(cell, variable);
    }
    for (const [node, variable] of defined) addTo(this.definitions, this.of(variable), node);
  }

  of(variable: Variable): Variable {
    return this.partition.find(variable);
  }

  definitionsOf(variable: Variable): readonly ValueNode[] {
    return this.definitions.get(this.of(variable)) ?? [];
  }

  /** Otherwise it is one step of a formula, and needs no place of its own. */
  isStored(variable: Variable): boolean {
    const [first, ...others] = this.definitionsOf(variable);
    return others.length > 0 || first?.step?.kind !== "assign" || variable.volatile === true;
  }

  /** The nodes that compute something from this one, through any copies and tests. A branch or an effect is none. */
  readonly consumersOf: (node: ValueNode) => readonly ValueNode[] = memoised((node: ValueNode) => {
    const same = new Set([node]);
    const users = (it: ValueNode): ValueNode[] => this.graph.usersOf(it).filter((user) => sourcesOf(user).includes(it));
    for (const it of same) for (const user of users(it)) if (!user.step) same.add(user);
    return [...same].flatMap(users).filter(({ step }) => step);
  });
}

export class Scales {
  private readonly chosen = new Map<Variable, number>();
  private readonly choosing = new Set<Variable>();
  /** The groups whose values are rounded somewhere on their way. */
  private readonly inexact = new Set<Variable>();

  /** `precisions` has the groups, and the uses of constants, that need more than the first of the capacities. */
  constructor(
    private readonly ranges: Ranges,
    private readonly groups: Groups,
    private readonly precisions: ReadonlyMap<Variable | ValueNode, number>,
  ) {
    // In this order an operand's scale is known already, so the recursion stays shallow.
    for (const component of ranges.components) {
      const isStored = ({ variable }: ValueNode): boolean => variable !== undefined && groups.isStored(variable);
      for (const node of [...component.filter(isStored), ...component]) this.of(node);
    }
  }

  readonly of = (node: ValueNode): number => {
    if (node.value !== undefined) return Number.isFinite(node.value) ? this.ratioAt(node, node.value).denominator : 1;
    return node.variable ? this.ofVariable(node.variable) : 1;
  };

  ofVariable(variable: Variable): number {
    const group = this.groups.of(variable);
    const known = this.chosen.get(group);
    if (known !== undefined) return known;
    const definitions = this.groups.definitionsOf(group);
    const isStored = this.groups.isStored(group);
    if (definitions.every(this.ranges.isWhole)) {
      this.chosen.set(group, 1);
      return 1;
    }
    let scale: number;
    if (isStored && this.choosing.has(group)) {
      // It is computed from itself, so only the denominators can tell an exact scale.
      const exact = definitions.reduce((all, { id }) => lcm(all, this.ranges.denominators[id]), 1);
      scale = this.affordable(group, exact, exact < Infinity ? EXACT_CAPACITY.stored : 0);
    } else {
      this.choosing.add(group);
      const natural = definitions.reduce((all, node) => lcm(all, this.naturalOf(node)), 1);
      scale = this.chosen.get(group) ?? this.affordable(group, natural, this.capacityFor(group, isStored));
    }
    this.chosen.set(group, scale);
    return scale;
  }

  /** The ratio that stands for a constant in this node. */
  ratioAt(node: ValueNode, value: number): Ratio {
    return this.exactRatio(value) ?? this.nearRatios[this.precisions.get(node) ?? 0](value);
  }

  /** The most that rounding and inexact constants change this node's value, given exact operands. */
  readonly slackOf: (node: ValueNode) => number = (node) => {
    const { value, test, step } = node;
    if (value !== undefined) return Number.isFinite(value) ? this.errorOfRatio(node, value) : 0;
    // The value that was tested may be a rounded copy of this one, or the other way round.
    if (test) return 2 * (this.roundingOf(node) + this.roundingOf(test.tested));
    if (!step) return 0;
    const scaling = scalingOf(node);
    const magnitude = scaling ? 1.01 * magnitudeOf(this.ranges.of(scaling.input)) + 1 : 0;
    const fromFactor = scaling ? magnitude * this.errorOfRatio(node, scaling.factor) : 0;
    const scale = this.of(node);
    return fromFactor + (scale % this.naturalOf(node) === 0 ? 0 : 1 / scale);
  };

  private readonly exactRatio = memoised(exactRatio);
  private readonly nearRatios = CONSTANT_BITS.map((bits) => memoised((value: number) => nearRatio(value, bits)));

  private errorOfRatio(node: ValueNode, value: number): number {
    if (this.exactRatio(value)) return 0;
    const { numerator, denominator } = this.ratioAt(node, value);
    return Math.abs(numerator / denominator - value);
  }

  private roundingOf(node: ValueNode): number {
    return this.isInexact(node) ? 1 / this.of(node) : 0;
  }

  private isInexact(node: ValueNode): boolean {
    const { id, variable } = node;
    const isRounded =
      variable !== undefined && !this.ranges.isWhole(node) && this.inexact.has(this.groups.of(variable));
    return isRounded || this.ranges.denominators[id] === Infinity;
  }

  private naturalOf(node: ValueNode): number {
    return this.ranges.isWhole(node) ? 1 : naturalScale(node, this.of, (value) => this.ratioAt(node, value));
  }

  private capacityFor(group: Variable, isStored: boolean): number {
    const definitions = this.groups.definitionsOf(group);
    if (definitions.some((node) => sourcesOf(node).some((input) => this.isInexact(input)))) this.inexact.add(group);
    const isExact = !definitions.some((node) => this.isInexact(node));
    const consumers = this.groups.consumersOf(definitions[0]);
    // A linear formula costs least if it is rounded once, at its end.
    const isWithinFormula = !isStored && consumers.length <= 1 && consumers.every((it) => weightsOf(it));
    if (isWithinFormula || (isExact && !isStored)) return EXACT_CAPACITY.unstored;
    return isExact ? EXACT_CAPACITY.stored : CAPACITIES[this.precisions.get(group) ?? 0];
  }

  /** The natural scale if it fits the capacity. Otherwise the value is rounded, to a divisor of it if one is near. */
  private affordable(group: Variable, natural: number, capacity: number): number {
    const range = this.groups
      .definitionsOf(group)
      .map((node) => this.ranges.of(node))
      .reduce(union);
    // Rounding a value that may be negative is shorter if there is room to lift it above zero first.
    const needsRoom = capacity === CAPACITIES[0] && !this.groups.isStored(group);
    const magnitude = Math.max(magnitudeOf(range), needsRoom ? range.max - range.min : 0);
    if (natural * magnitude <= capacity && natural <= MAX_SCALE) return natural;
    this.inexact.add(group);
    const most = Math.min(MAX_SCALE, CAPACITIES[this.precisions.get(group) ?? 0] / magnitude);
    if (most < 2) return 1;
    const least = Math.ceil(natural / most);
    for (let divisor = least; divisor <= 2 * least && divisor <= MAX_INT; divisor++)
      if (natural % divisor === 0) return natural / divisor;
    return 2 ** Math.floor(Math.log2(most));
  }
}
