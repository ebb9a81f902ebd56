// For each value, the least whole number that it can be multiplied by to give a whole number. It is 1 for a whole
// value, and Infinity for one that no scale holds exactly.
import { memoised } from "../../../common/memoise.js";
import { exactRatio, gcd, lcm, MAX_DENOMINATOR, type Ratio } from "../rationals.js";
import { ROUNDINGS } from "./intervals.js";
import { sourcesOf, type ValueGraph, type ValueNode } from "./value-graph.js";

const BITWISE = new Set(["and", "or", "xor", "shiftLeft", "shiftRight", "shiftRightUnsigned", "int16"]);

/** Whether it takes its operands as integers. */
export const isBitwise = ({ op }: ValueNode): boolean => BITWISE.has(op);
export const isDivision = ({ op }: ValueNode): boolean => op === "quotient" || op in ROUNDINGS;

/** If the node multiplies or divides by a constant, the other operand and the factor. */
export function scalingOf(node: ValueNode): { readonly input: ValueNode; readonly factor: number } | undefined {
  const [a, b] = node.inputs;
  const isUsable = (value: number | undefined): value is number => value !== undefined && Number.isFinite(value);
  if (isDivision(node)) return isUsable(b.value) && b.value !== 0 ? { input: a, factor: 1 / b.value } : undefined;
  if (node.op !== "multiply") return undefined;
  if (isUsable(b.value)) return { input: a, factor: b.value };
  return isUsable(a.value) ? { input: b, factor: a.value } : undefined;
}

/** The scale at which a node comes out exactly, given its operands' scales and the ratios that stand for constants. */
export function naturalScale(
  node: ValueNode,
  scaleOf: (input: ValueNode) => number,
  ratioOf: (value: number) => Ratio | undefined,
): number {
  const { op, inputs, value } = node;
  if (value !== undefined) return Number.isFinite(value) ? (ratioOf(value)?.denominator ?? Infinity) : 1;
  if (op === "sign" || op in ROUNDINGS || isBitwise(node)) return 1;
  const scaling = scalingOf(node);
  if (scaling) {
    const ratio = ratioOf(scaling.factor);
    const scale = scaleOf(scaling.input);
    return ratio && scale < Infinity ? (scale / gcd(ratio.numerator, scale)) * ratio.denominator : Infinity;
  }
  if (op === "quotient") return Infinity;
  if (op === "multiply") return scaleOf(inputs[0]) * scaleOf(inputs[1]);
  return sourcesOf(node).reduce((scale, input) => lcm(scale, scaleOf(input)), 1);
}

/** By the nodes' ids. */
export function denominatorsOf({ nodes, usersOf }: ValueGraph): readonly number[] {
  const denominators = nodes.map(() => 1);
  const ratioOf = memoised(exactRatio);
  const pending = new Set(nodes.filter(({ op, value = 0 }) => op === "quotient" || value % 1));
  for (const node of pending) {
    pending.delete(node);
    const found = naturalScale(node, ({ id }) => denominators[id], ratioOf);
    const denominator = found > MAX_DENOMINATOR ? Infinity : lcm(found, denominators[node.id]);
    if (denominator === denominators[node.id]) continue;
    denominators[node.id] = denominator;
    for (const user of usersOf(node)) pending.add(user);
  }
  return denominators;
}
