// How much of each value its users need. The low 16 bits of a sum or a product follow from those of its operands, so
// where they are enough, the brick's own instruction is too.
import { memoised } from "../../../common/memoise.js";
import type { Step } from "../../ir/ir.js";
import { within } from "../../ir/range.js";
import { isDivision } from "./denominators.js";
import { fits, fitsOneVariable } from "./intervals.js";
import type { Ranges } from "./ranges.js";
import type { Scales } from "./scales.js";
import { sourcesOf, type ValueGraph, type ValueNode } from "./value-graph.js";

export enum Demand {
  None,
  /** It is masked or passed to `int16`, so no wrap matters. */
  Masked,
  /** Its low bits make a result that fits. A wrap that lost bits on the way to it still matters. */
  Low,
  /** It has no bound in sight and is cut to 16 bits, which the simulator reports. */
  Wrapped,
  Full,
}

const MODULAR_OPS = new Set(["set", "phi", "pi", "add", "subtract", "multiply", "shiftLeft", "int16"]);
const LOGICAL_OPS = new Set(["and", "or", "xor"]);
const NATIVE_OPS = new Set(["abs", "sign", "min", "max", "divide", "floorDivide", "remainder", "shiftRight"]);
const MASK = { min: 0, max: 0xffff };

/** Rounding a whole number only copies it. */
export const nativeOpOf = (node: ValueNode): ValueNode["op"] =>
  isDivision(node) && node.inputs[1].value === 1 ? "set" : node.op;

export class Demands {
  private readonly demands: Demand[];
  private readonly pending = new Set<ValueNode>();

  /** `isWatched` says which values a debugger should see. */
  constructor(
    { nodes, operandsOf, resultOf }: ValueGraph,
    private readonly ranges: Ranges,
    private readonly scales: Scales,
    isWatched: (node: ValueNode) => boolean,
  ) {
    this.demands = nodes.map(() => Demand.None);
    for (const [step, operands] of operandsOf) {
      const used = resultOf.has(step) ? operands.slice(0, Number(step.kind !== "assign")) : operands;
      for (const operand of used) this.raise(operand, this.atSink(step, operand));
    }
    for (const node of nodes.filter(isWatched)) this.raise(node, this.isNarrow(node) ? Demand.Masked : Demand.Full);
    for (const node of this.pending) {
      this.pending.delete(node);
      for (const [position, input] of sourcesOf(node).entries()) this.raise(input, this.onInput(node, input, position));
    }
  }

  of({ id }: ValueNode): Demand {
    return this.demands[id];
  }

  /** Whether it is a whole number that one variable holds as it is. */
  readonly isNarrow = (node: ValueNode): boolean => this.isUnscaled(node) && fits(this.ranges.of(node));

  /** Whether the operation on its operands' low 16 bits gives all that is needed of it. */
  isNative(node: ValueNode): boolean {
    const op = nativeOpOf(node);
    const sources = sourcesOf(node);
    if (!this.ranges.isWhole(node) || !this.hasUnscaledSources(node)) return false;
    const range = this.ranges.of(node);
    const needsLow = fits(range) || this.of(node) < Demand.Wrapped;
    if (LOGICAL_OPS.has(op)) return needsLow || (this.of(node) === Demand.Full && fitsOneVariable(range));
    // A value that is known to be wide is never cut, even if what it meets has no bound in sight.
    const isKnownWide = (input: ValueNode): boolean => !this.ranges.isOpen(input) && !fits(this.ranges.of(input));
    if (MODULAR_OPS.has(op))
      return needsLow || (this.of(node) === Demand.Wrapped && !(this.ranges.isOpen(node) && sources.some(isKnownWide)));
    // The brick's own absolute value of -32768 is 32767.
    if (op === "abs" && !fits(range)) return false;
    const operands = op.startsWith("shift") ? sources.slice(0, 1) : sources;
    return needsLow && operands.every(this.isNarrow) && (NATIVE_OPS.has(op) || op === "shiftRightUnsigned");
  }

  /** What the node needs of one of its inputs. */
  onInput(node: ValueNode, input: ValueNode, position: number): Demand {
    const own = this.of(node);
    // A value that fits may still meet a wide one later, and then needs its high part too.
    if (!this.isNative(node) || (own === Demand.Full && !node.step)) return Demand.Full;
    const isMask =
      node.op === "and" && node.inputs.some((it) => within(this.ranges.of(it), MASK) && !this.ranges.isOpen(it));
    if (node.op === "int16" || isMask) return Demand.Masked;
    if (!MODULAR_OPS.has(nativeOpOf(node)) && !LOGICAL_OPS.has(node.op)) return Demand.Low;
    if (position === 1 && node.op === "shiftLeft") return Demand.Low;
    if (own === Demand.Masked) return own;
    const isCut = this.ranges.wraps(node) || (own === Demand.Wrapped && !fits(this.ranges.of(node)));
    return isCut && !fits(this.ranges.of(input)) ? Demand.Wrapped : Demand.Low;
  }

  /** An index that is too wide is out of range anyway. */
  atSink(step: Step, operand: ValueNode): Demand {
    if (step.kind === "branch") return Demand.Full;
    const isIndex = step.kind !== "effect" && step.kind !== "assign";
    return isIndex || this.ranges.isOpen(operand) ? Demand.Wrapped : Demand.Full;
  }

  private readonly isUnscaled = (node: ValueNode): boolean => this.ranges.isWhole(node) && this.scales.of(node) === 1;

  /** A load asks once for each of its cells. */
  private readonly hasUnscaledSources = memoised((node: ValueNode) => sourcesOf(node).every(this.isUnscaled));

  private raise(node: ValueNode, demand: Demand): void {
    if (demand <= this.demands[node.id]) return;
    this.demands[node.id] = demand;
    // What is worked out in full is there in full for every user.
    const isLeaf = node.op === "constant" || node.op === "input";
    if (!this.isUnscaled(node) || (!isLeaf && !this.isNative(node))) this.demands[node.id] = Demand.Full;
    this.pending.add(node);
  }
}
