// Refuses the numbers that have no format, and fractions where only a whole number makes sense.
import { MAX_INT, MIN_INT } from "../bytecode/machine.js";
import { errors } from "../diagnostics/catalogue.js";
import type { Problem } from "../diagnostics/diagnostic.js";
import type { Step } from "../ir/ir.js";
import { Demand } from "./analysis/demand.js";
import { magnitudeOf } from "./analysis/intervals.js";
import { sourcesOf, type ValueNode } from "./analysis/value-graph.js";
import type { NumberAnalysis } from "./choose-formats.js";
import { Layout } from "./emit/slot.js";
import type { Storage } from "./storage.js";

/** A step of a formula may be this wide. */
const MAX_UNSTORED = 2 ** 47;

type Refuse = (problem: Problem, step: Step | undefined) => void;

export function checkLimits(analysis: NumberAnalysis, storage: Storage, refuse: Refuse): void {
  const { graph, ranges } = analysis;
  // What is made from a refused value is not refused again.
  const refused = new Set<ValueNode>();
  for (const component of ranges.components) {
    let isRefused = component.some((node) => sourcesOf(node).some((input) => refused.has(input)));
    for (const node of component) {
      const problem = !isRefused && node.step && problemOf(node, analysis, storage);
      if (problem) refuse(problem, node.step);
      isRefused ||= Boolean(problem);
    }
    if (isRefused) for (const node of component) refused.add(node);
  }
  for (const [step, [node]] of graph.operandsOf) {
    const problem = node && !refused.has(node) && ranges.isReached(node) && problemAtUse(step, node, analysis);
    if (problem) refuse(problem, step);
  }
}

function problemOf(node: ValueNode, analysis: NumberAnalysis, storage: Storage): Problem | undefined {
  const { graph, ranges, demands, groups } = analysis;
  const { variable } = node;
  const demand = demands.of(node);
  const range = storage.rangeOf(node);
  if (!variable || demand === Demand.None) return undefined;
  // Past its safe integers, JavaScript itself loses the low bits.
  const limit = demand === Demand.Full ? MAX_UNSTORED : ranges.isOpen(node) ? Infinity : Number.MAX_SAFE_INTEGER;
  if (magnitudeOf(range) > limit) return errors.tooWide(ranges.of(node));
  if (demand < Demand.Full || !groups.isStored(variable) || demands.isNarrow(node)) return undefined;
  const { partCount } = new Layout(storage.rangeOfGroup(groups.of(variable)));
  if (partCount > 2) return errors.tooWide(ranges.of(node));
  if (partCount < 2) return undefined;
  const definitions = groups.definitionsOf(variable);
  const isIndexed = definitions.some(({ step }) => step?.kind !== "assign");
  const isTorn = graph.sharing.isContended(variable) && (isIndexed || graph.sharing.writersOf(variable).length > 1);
  return isTorn ? errors.contended() : undefined;
}

function problemAtUse(step: Step, node: ValueNode, { graph, ranges }: NumberAnalysis): Problem | undefined {
  if (step.kind === "branch" || step.origin?.printed) return undefined;
  const isIndex = step.kind === "load" || step.kind === "store" || step.kind === "probe";
  if (isIndex) return ranges.isWhole(node) ? undefined : errors.notWhole("an index");
  if (graph.resultOf.has(step)) return undefined;
  const isShared = step.kind === "assign" && step.target.declaration !== undefined;
  if (isShared && !ranges.isWhole(node)) return errors.notWhole("a shared variable");
  const { min, max } = ranges.of(node);
  const isBeyond = min > MAX_INT + 1 || max < MIN_INT - 1;
  return isBeyond ? errors.outOfRange("this", Math.round(min > 0 ? min : max), MIN_INT, MAX_INT) : undefined;
}
