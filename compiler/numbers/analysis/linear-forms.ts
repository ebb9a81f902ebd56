// Intervals forget that two operands are the same value, so `level + (raw - level) / 8` would seem to grow without end.
// A value's linear form adds up the weights of each value that it is made from.
import type { Range } from "../../ir/ir.js";
import { includes } from "../../ir/range.js";
import { isDivision, scalingOf } from "./denominators.js";
import { isBounded } from "./intervals.js";
import { aliasOf, type ValueNode } from "./value-graph.js";

/** It is `fixed + perGain * gain`. */
export interface Weight {
  readonly fixed: number;
  readonly perGain: number;
}

/** A step that multiplies or divides by something that changes, as in `level + gain * (raw - level)`. */
export interface Gain {
  readonly step: ValueNode;
  readonly by: ValueNode;
  readonly weight: number;
}

export interface LinearForm {
  readonly leaves: ReadonlyMap<ValueNode, Weight>;
  /** The steps between the leaves and the value, each with the weight that its own rounding has. */
  readonly steps: readonly (readonly [ValueNode, Weight])[];
  readonly gain?: Gain;
}

export const weightAt = ({ fixed, perGain }: Weight, gain: number): number => fixed + perGain * gain;

/** The gains at which the form has its extremes, or nothing if they are not known. */
export function extremeGains(
  { gain }: LinearForm,
  rangeOf: (node: ValueNode) => Range | undefined,
): number[] | undefined {
  if (!gain) return [0];
  const range = rangeOf(gain.by);
  if (!range || !isBounded(range)) return undefined;
  if (gain.step.op === "multiply") return [range.min, range.max];
  return includes(range, 0) ? undefined : [1 / range.min, 1 / range.max];
}

const MAX_STEPS = 16;

/** The operands of a linear operation, with their weights. */
export function weightsOf(node: ValueNode): (readonly [ValueNode, number])[] | undefined {
  const { op, inputs, alias } = node;
  const [a, b] = inputs;
  const scaling = scalingOf(node);
  if (scaling) return [[scaling.input, scaling.factor]];
  if (op === "set" || op === "pi") return [[a, 1]];
  if (op === "phi" && alias?.offset === 0) return [[alias.root, 1]];
  if (op === "shiftRight" && b.value !== undefined) return [[a, 2 ** -(b.value & 31)]];
  if (op === "shiftLeft" && b.value !== undefined && b.value < 16 && b.value >= 0)
    return [[a, 2 ** Math.trunc(b.value)]];
  if (op !== "add" && op !== "subtract") return undefined;
  return [
    [a, 1],
    [b, op === "add" ? 1 : -1],
  ];
}

/** Whether the step rounds to a whole number. */
export const isRounding = (node: ValueNode): boolean =>
  (isDivision(node) && node.op !== "quotient") || node.op === "shiftRight" || node.op === "shiftLeft";

/** Nothing unless a leaf is used twice, which is when the form tells more than intervals do. `isLeaf` says where to stop looking. */
export function linearFormOf(node: ValueNode, isLeaf: (node: ValueNode) => boolean): LinearForm | undefined {
  if (node.op !== "add" && node.op !== "subtract") return undefined;
  const plain = expanded(node, isLeaf);
  if (plain.hasRepeats) return plain;
  for (const [step, { fixed: weight }] of plain.leaves) {
    if (isLeaf(step)) continue;
    const factors = step.op === "multiply" ? step.inputs : isDivision(step) ? step.inputs.slice(1) : [];
    for (const by of factors) {
      const form = expanded(node, isLeaf, { step, by, weight });
      if (form.hasRepeats) return form;
    }
  }
  return undefined;
}

function expanded(
  node: ValueNode,
  isLeaf: (node: ValueNode) => boolean,
  gain?: Gain,
): LinearForm & { hasRepeats: boolean } {
  const leaves = new Map<ValueNode, Weight>();
  const steps: [ValueNode, Weight][] = [];
  const pending: (readonly [ValueNode, Weight])[] = [[node, { fixed: 1, perGain: 0 }]];
  let hasRepeats = false;
  for (const [next, weight] of pending) {
    const { fixed, perGain } = weight;
    if (next === gain?.step) {
      steps.push([next, weight]);
      pending.push([next.inputs[next.inputs[1] === gain.by ? 0 : 1], { fixed: 0, perGain: fixed }]);
      continue;
    }
    // Two reads of a variable that another task writes may differ, so each read is a leaf of its own.
    const isOpaque = next !== node && (isLeaf(next) || steps.length >= MAX_STEPS || isSharedRead(next));
    const weights = isOpaque ? undefined : weightsOf(next);
    if (weights) steps.push([next, weight]);
    for (const [input, factor] of weights ?? [])
      pending.push([input, { fixed: fixed * factor, perGain: perGain * factor }]);
    if (weights) continue;
    const before = leaves.get(next);
    hasRepeats ||= before !== undefined;
    leaves.set(next, { fixed: fixed + (before?.fixed ?? 0), perGain: perGain + (before?.perGain ?? 0) });
  }
  return { leaves, steps, gain, hasRepeats };
}

function isSharedRead(node: ValueNode): boolean {
  return node.op === "set" && aliasOf(node).root === node && node.inputs[0].carriedFrom === 0;
}
