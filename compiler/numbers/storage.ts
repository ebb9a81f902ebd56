// How each variable holds its values: at which scale, in how many of the brick's variables, and what a debugger shows.
import { memoised } from "../../common/memoise.js";
import type { Range, Variable } from "../ir/ir.js";
import { exactly, union } from "../ir/range.js";
import { Demand } from "./analysis/demand.js";
import { fits, fitsOneVariable } from "./analysis/intervals.js";
import type { ValueNode } from "./analysis/value-graph.js";
import type { NumberAnalysis } from "./choose-formats.js";
import { scaledRange } from "./emit/operations.js";
import { BufferedSlot, Slot } from "./emit/slot.js";

export class Storage {
  /** Each may be read before the program writes it, so it must be set first. */
  readonly presets: Variable[] = [];

  constructor(private readonly analysis: NumberAnalysis) {}

  /** The node's range in the units of its scale. */
  rangeOf(node: ValueNode): Range {
    return scaledRange(this.analysis.ranges.of(node), this.analysis.scales.of(node));
  }

  readonly slotOf: (variable: Variable) => Slot = memoised((variable: Variable) => {
    const { graph, groups } = this.analysis;
    const range = this.rangeOfGroup(groups.of(variable));
    if (fitsOneVariable(range) || !groups.isStored(variable))
      return new Slot(variable, fitsOneVariable(range) ? range : exactly(0));
    if (!graph.sharing.isContended(variable)) return new Slot(variable, range);
    const slot = new BufferedSlot(variable, range);
    this.presets.push(slot.version, ...slot.firstParts);
    return slot;
  });

  /** Tells a debugger and a listing what the variable's bits stand for. */
  describe(variable: Variable): void {
    const { groups, demands, ranges, scales } = this.analysis;
    const definitions = groups.definitionsOf(variable);
    if (
      definitions.every((node) => demands.isNarrow(node) && (demands.of(node) > Demand.None || demands.isNative(node)))
    )
      return;
    const scale = scales.ofVariable(variable);
    const range = definitions.map((node) => this.rangeOf(node)).reduce(union);
    const isCut = (node: ValueNode): boolean => demands.of(node) === Demand.Wrapped || fits(ranges.of(node));
    if (scale === 1 && definitions.every((node) => demands.isNative(node) && isCut(node))) return;
    const isKept = definitions.every((node) => demands.of(node) > Demand.None || demands.isNative(node));
    variable.format = isKept && fitsOneVariable(range) ? { kind: "fixed", scale, min: range.min } : "hidden";
    if (variable.name && scale > 1) variable.name += `*${scale}`;
  }

  /** Of the values that something needs in full. */
  readonly rangeOfGroup: (group: Variable) => Range = memoised((group: Variable): Range => {
    const { groups, demands } = this.analysis;
    const needed = groups.definitionsOf(group).filter((node) => demands.of(node) === Demand.Full);
    return needed.length > 0 ? needed.map((node) => this.rangeOf(node)).reduce(union) : exactly(0);
  });
}
