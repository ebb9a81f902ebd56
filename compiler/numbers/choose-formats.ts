// Lowering computes with JavaScript's numbers, and the brick has 16-bit integers. This stage finds the range of every
// value, picks a format for each that needs one, and rewrites the steps that use them.
import { addTo } from "../../common/add-to.js";
import type { Diagnostics, Problem, Span } from "../diagnostics/diagnostic.js";
import { readsOf, stepsOf, targetOf, variablesOf } from "../ir/def-use.js";
import { constant, type Statement, type Step, set, type TaskCode, type Variable } from "../ir/ir.js";
import { callsAround } from "../ir/origin.js";
import { isReading } from "../ir/purity.js";
import { Demands } from "./analysis/demand.js";
import { fitsOneVariable } from "./analysis/intervals.js";
import { chooseScales } from "./analysis/precision.js";
import { Ranges } from "./analysis/ranges.js";
import { Groups, type Scales } from "./analysis/scales.js";
import { ValueGraph, type ValueNode } from "./analysis/value-graph.js";
import { scaledRange } from "./emit/operations.js";
import { checkLimits } from "./limits.js";
import { Rewriter } from "./rewrite.js";
import { Storage } from "./storage.js";

export interface NumberAnalysis {
  readonly graph: ValueGraph;
  readonly ranges: Ranges;
  readonly groups: Groups;
  readonly scales: Scales;
  readonly demands: Demands;
}

export function chooseFormats(tasks: readonly TaskCode[], isDebug: boolean, diagnostics: Diagnostics): void {
  const spanOf = (step: Step | undefined): Span => step?.origin ?? tasks[0].origin;
  const graph = new ValueGraph(tasks);
  const ranges = new Ranges(graph);
  const groups = new Groups(graph);
  const refuse = (problem: Problem, step: Step | undefined): void => {
    const calls = callsAround(step?.origin).flatMap(({ site }) => site ?? []);
    diagnostics.report(problem, spanOf(step), calls);
  };
  const scales = chooseScales(graph, ranges, groups, refuse);
  const isWatched = (node: ValueNode): boolean =>
    isDebug && node.variable?.name !== undefined && fitsOneVariable(scaledRange(ranges.of(node), scales.of(node)));
  const demands = new Demands(graph, ranges, scales, isWatched);
  const analysis: NumberAnalysis = { graph, ranges, groups, scales, demands };
  const storage = new Storage(analysis);
  checkLimits(analysis, storage, refuse);
  if (diagnostics.any) return;
  for (const variable of graph.definitionsOf.keys()) storage.describe(variable);
  for (const task of tasks) removeUnused(task, new Rewriter(task, analysis, storage).run(), isDebug);
  for (const preset of storage.presets) {
    const [first] = preset.volatile ? tasks : tasks.filter((task) => variablesOf(task).has(preset));
    first?.blocks[0].statements.unshift(set(preset, constant(0)));
  }
}

/** The rewriter writes whatever may be needed, and a debug build has no optimiser to clear the rest away. */
function removeUnused(task: TaskCode, written: ReadonlySet<Statement>, isDebug: boolean): void {
  if (written.size === 0) return;
  const isShown = ({ name, format }: Variable): boolean => isDebug && name !== undefined && format !== "hidden";
  const candidates = new Map<Variable, Statement[]>();
  for (const statement of written) {
    const target = targetOf(statement);
    const takesReading = statement.operands.some(isReading);
    if (target && !target.volatile && !isShown(target) && !takesReading) addTo(candidates, target, statement);
  }
  const unused = new Set([...candidates.values()].flat());
  const needed = new Set(stepsOf(task).flatMap((step) => (unused.has(step as Statement) ? [] : readsOf(step))));
  for (const variable of needed) {
    for (const statement of candidates.get(variable) ?? []) {
      unused.delete(statement);
      for (const read of readsOf(statement)) needed.add(read);
    }
  }
  for (const block of task.blocks) block.statements = block.statements.filter((it) => !unused.has(it));
}
