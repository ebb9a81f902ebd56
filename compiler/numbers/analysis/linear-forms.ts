// Intervals forget that two operands are the same value, so `level + (raw - level) / 8` would seem to grow without end.
// A value's linear form adds up the weights of each value that it is made from.
import { isDivision, scalingOf } from "./denominators.js";
import { aliasOf, type ValueNode } from "./value-graph.js";

export interface LinearForm {
  readonly leaves: ReadonlyMap<ValueNode, number>;
  /** The steps between the leaves and the value, each with the weight that its own rounding has. */
  readonly steps: readonly (readonly [ValueNode, number])[];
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
  const leaves = new Map<ValueNode, number>();
  const steps: [ValueNode, number][] = [];
  const pending: (readonly [ValueNode, number])[] = [[node, 1]];
  let hasRepeats = false;
  for (const [next, weight] of pending) {
    // Two reads of a variable that another task writes may differ, so each read is a leaf of its own.
    const isOpaque = next !== node && (isLeaf(next) || steps.length >= MAX_STEPS || isSharedRead(next));
    const weights = isOpaque ? undefined : weightsOf(next);
    if (weights) steps.push([next, weight]);
    for (const [input, factor] of weights ?? []) pending.push([input, weight * factor]);
    if (weights) continue;
    hasRepeats ||= leaves.has(next);
    leaves.set(next, (leaves.get(next) ?? 0) + weight);
  }
  return hasRepeats ? { leaves, steps } : undefined;
}

function isSharedRead(node: ValueNode): boolean {
  return node.op === "set" && aliasOf(node).root === node && node.inputs[0].carriedFrom === 0;
}
