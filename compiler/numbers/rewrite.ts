// Rewrites a task's steps in 16-bit operations. A step that the brick's own instruction gets right stays as it is.

import { MAX_INT, MIN_INT, wrap16 } from "../bytecode/machine.js";
import { clippingOf, describeCut, describeOutgrown } from "../bytecode/overflow.js";
import { variableOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  constant,
  isPlaceholder,
  type Load,
  type NumberOp,
  type Operand,
  type Rule,
  type Statement,
  type Step,
  type Store,
  type TaskCode,
  use,
  type Variable,
} from "../ir/ir.js";
import { isReading } from "../ir/purity.js";
import { ANY } from "../ir/range.js";
import { mapOperands } from "../ir/rewrite.js";
import { Writer } from "../ir/writer.js";
import { Demand, nativeOpOf } from "./analysis/demand.js";
import { scalingOf } from "./analysis/denominators.js";
import { fits, fitsOneVariable } from "./analysis/intervals.js";
import { ancestorsOf, type ValueNode } from "./analysis/value-graph.js";
import type { NumberAnalysis } from "./choose-formats.js";
import { evaluated, lowBitsOf, operandOf } from "./emit/arithmetic.js";
import { comparison, when } from "./emit/comparison.js";
import { aligned, type Fixed, Operations, whole } from "./emit/operations.js";
import { BufferedSlot, condensed } from "./emit/slot.js";
import { atomSum, bounded, constantSum, fromLowBits, type Sum, scale } from "./emit/sum.js";
import { logPrinted } from "./printing.js";
import type { Storage } from "./storage.js";

/** Each term of a formula that has not been worked out keeps a variable busy. */
const MAX_PENDING_TERMS = 6;

export class Rewriter {
  /** The steps of formulas, which are worked out where they are used. */
  private readonly unstored = new Map<Variable, Sum>();
  private writer: Writer;

  constructor(
    private readonly task: TaskCode,
    private readonly analysis: NumberAnalysis,
    private readonly storage: Storage,
  ) {
    this.writer = new Writer(task.blocks[0], task.origin);
  }

  /** Gives the statements that it has written. */
  run(): Set<Statement> {
    const { task } = this;
    const kept = new Set<Statement>();
    const replacements = new Map<Block, readonly Block[]>();
    for (const block of blocksInOrder(task)) {
      const { statements, exit } = block;
      block.statements = [];
      this.writer = new Writer(block, task.origin);
      for (const statement of statements) {
        const native = this.statement(statement);
        if (native) this.writer.block.statements.push(native);
        if (native) kept.add(native);
      }
      const last = exit.kind === "branch" ? this.branch(exit) : exit;
      this.writer.block.exit = last;
      replacements.set(block, this.writer.blocks);
    }
    task.blocks = task.blocks.flatMap((block) => replacements.get(block) ?? [block]);
    return new Set(
      [...replacements.values()].flat().flatMap(({ statements }) => statements.filter((it) => !kept.has(it))),
    );
  }

  private operandsOf(step: Step): readonly ValueNode[] {
    return this.analysis.graph.operandsOf.get(step) ?? [];
  }

  /** Credits what is written next to the step, with a note for the listing. */
  private begin(step: Step, nodes: readonly ValueNode[]): void {
    const scale = nodes
      .map((node) => (node.op === "constant" ? 1 : this.analysis.scales.of(node)))
      .find((it) => it > 1);
    const isWide = nodes.some((node) => !fits(this.analysis.ranges.of(node)));
    const note = scale ? `fraction, in units of 1/${scale}` : isWide ? "wide" : "fraction";
    this.writer.origin = step.origin && { ...step.origin, note };
  }

  private branch(branch: Branch): Branch {
    const nodes = this.operandsOf(branch);
    this.begin(branch, nodes);
    if (nodes.every(this.analysis.demands.isNarrow)) return this.withLowBits(branch);
    const [a, b] = aligned(this.read(branch.operands[0], nodes[0]), this.read(branch.operands[1], nodes[1]));
    return { ...branch, ...comparison(this.writer, a, branch.relation, b), origin: this.writer.origin };
  }

  /** Gives the statement if it can stay, perhaps with other operands. Otherwise it writes what replaces it. */
  private statement(statement: Statement): Statement | undefined {
    const { graph, demands, ranges } = this.analysis;
    const node = graph.resultOf.get(statement);
    const operands = this.operandsOf(statement);
    this.begin(statement, node ? [node, ...node.inputs] : operands);
    if (!node?.variable) return this.withResult(statement, operands[0]);
    if (isPlaceholder(statement)) return statement;
    const demand = demands.of(node);
    const slot = this.storage.slotOf(node.variable);
    const needsHigh = demand === Demand.Full && slot.parts.length > 1;
    const isAsItIs = this.analysis.scales.of(node) === 1 && !needsHigh && !(slot instanceof BufferedSlot);
    if (statement.kind === "load" || statement.kind === "store") {
      if (isAsItIs && demands.isNative(node)) return this.native(statement, node);
      if (demand > Demand.None || statement.kind === "store") this.access(statement, node, needsHigh);
      else slot.writeParts(this.writer, [constant(0)]);
    } else if (statement.kind === "assign") {
      if (isAsItIs && demands.isNative(node)) {
        this.keepFactor(statement, node);
        return this.native(statement, node);
      }
      if (demand > Demand.None && ranges.isReached(node)) this.assign(statement, node, node.variable);
      else {
        for (const reading of statement.operands.filter(isReading)) this.writer.copy(reading);
        slot.writeParts(this.writer, [constant(0)]);
      }
    }
    return undefined;
  }

  /** A product that fits 16 bits may still have a factor that cancels in the wide value that it goes into. */
  private keepFactor({ target, operands }: Assignment, node: ValueNode): void {
    const { groups, demands, ranges } = this.analysis;
    const scaling = node.op === "multiply" ? scalingOf(node) : undefined;
    const operand = scaling && operands[node.inputs.indexOf(scaling.input)];
    const variable = variableOf(operand);
    if (!scaling || !operand || !variable || groups.isStored(variable) || groups.isStored(target)) return;
    if ([node, scaling.input].every(demands.isNarrow) && !ranges.wraps(node) && groups.consumersOf(node).length === 1)
      this.unstored.set(target, scale(fromLowBits(operand, ranges.of(scaling.input)), scaling.factor));
  }

  private native<Kind extends Statement>(written: Kind, node: ValueNode): Kind {
    const { demands, ranges } = this.analysis;
    const statement = this.isMadeFromZeros(node) ? { ...written, checks: undefined } : written;
    const given = statement.kind === "load" ? [] : statement.operands.slice(-node.inputs.length);
    for (const [position, operand] of given.entries()) {
      const input = node.inputs[position];
      if (demands.onInput(node, input, position) === Demand.Wrapped) this.reportCut(operand, input);
    }
    const demand = demands.of(node);
    const isSafe = fits(ranges.of(node)) && node.inputs.every(demands.isNarrow);
    const isReported = ranges.wraps(node)
      ? demand !== Demand.Masked
      : isSafe || (demand === Demand.Wrapped && !fits(ranges.of(node)));
    const checks = isReported ? statement.checks : statement.checks?.filter(({ kind }) => kind !== "overflow");
    const result = this.withLowBits(statement);
    // The brick's absolute value of -32768 is no wrap of the true one, so even a mask shows the difference.
    if (node.op === "abs" && ranges.wraps(node))
      return { ...result, checks: [{ kind: "overflow", origin: statement.origin ?? this.task.origin }] };
    if (nativeOpOf(node) !== node.op)
      return { ...result, op: "set", exactOp: undefined, operands: [result.operands[0]], checks: undefined };
    const cells = result.kind === "load" ? { cells: result.cells.map((cell) => this.lowBits(cell)) } : {};
    const isSame = isReported && result.kind !== "load" && !(result.kind === "assign" && result.exactOp);
    return isSame ? result : { ...result, ...cells, checks, exactOp: undefined };
  }

  /** A wide value that nothing needs is left at zero, so a check on what is made from it would speak of that zero. */
  private isMadeFromZeros(node: ValueNode): boolean {
    const { demands } = this.analysis;
    const isUnneeded = (it: ValueNode): boolean => demands.of(it) === Demand.None;
    if (!isUnneeded(node) || !node.step?.checks?.length) return false;
    return ancestorsOf([node], isUnneeded).some(
      (it) => it.step && isUnneeded(it) && !demands.isNative(it) && it.op !== "input",
    );
  }

  /** A value that was worked out in full has no instruction whose overflow would show that it is cut. */
  private reportCut(operand: Operand, node: ValueNode): void {
    if (node.op !== "constant" && this.analysis.demands.of(node) !== Demand.Full) return;
    const { sum } = this.read(operand, node);
    const report = (): void => this.probe({ kind: "overflow", message: describeCut() });
    when(this.writer, sum, ">", constantSum(MAX_INT), report);
    when(this.writer, sum, "<", constantSum(MIN_INT), report);
  }

  private probe(rule: Rule, ...operands: readonly Operand[]): void {
    const origin = this.writer.origin ?? this.task.origin;
    this.writer.emit({ kind: "probe", operands, checks: [{ ...rule, origin }] });
  }

  private withLowBits<Kind extends Step>(step: Kind): Kind {
    return mapOperands(step, (operand) => this.lowBits(operand));
  }

  private lowBits(operand: Operand): Operand {
    if (operand.kind === "constant") {
      const value = wrap16(this.finite(operand.value));
      return value === operand.value ? operand : constant(value);
    }
    const variable = variableOf(operand);
    const slot = variable && this.storage.slotOf(variable);
    return slot instanceof BufferedSlot ? slot.copyParts(this.writer, 1)[0] : operand;
  }

  private finite(value: number): number {
    return Number.isFinite(value) ? value : Math.sign(value) * this.analysis.ranges.infinity;
  }

  private read(operand: Operand, node: ValueNode): Fixed {
    const { scales, groups } = this.analysis;
    if (operand.kind === "constant") return this.ratio(node, this.finite(operand.value));
    const range = this.storage.rangeOf(node);
    const variable = variableOf(operand);
    if (!variable || node.op === "input") return whole(atomSum({ operand: use(this.writer.copy(operand)), range }));
    const known = this.unstored.get(variable);
    if (known) return { sum: bounded(known, range), scale: scales.of(node) };
    const sum = groups.isStored(variable)
      ? this.storage.slotOf(variable).read(this.writer, range)
      : fromLowBits(operand, range);
    return { sum, scale: scales.of(node) };
  }

  private ratio(node: ValueNode, value: number): Fixed {
    const { numerator, denominator } = this.analysis.scales.ratioAt(node, value);
    return { sum: constantSum(numerator), scale: denominator };
  }

  /** The node's value at its scale. */
  private valueOf(statement: Assignment | Store, node: ValueNode): Sum {
    const { scales, ranges, demands } = this.analysis;
    const operations = new Operations(this.writer, statement.checks);
    const wanted = scales.of(node);
    if (demands.isNative(node) && statement.kind === "assign") {
      const target = this.writer.variable();
      this.writer.emit(this.native({ ...statement, target }, node));
      return scale(fromLowBits(use(target), ranges.of(node)), wanted);
    }
    const given = statement.operands.slice(-node.inputs.length);
    const operands = given.map((operand, position) => this.read(operand, node.inputs[position]));
    const scaling = scalingOf(node);
    let [a, b = a] = operands;
    let op = node.op as NumberOp;
    if (scaling) {
      a = operations.apply(
        "multiply",
        operands[node.inputs.indexOf(scaling.input)],
        this.ratio(node, scaling.factor),
        ANY,
        1,
      );
      b = whole(constantSum(1));
      if (op === "multiply" || op === "quotient") op = "set";
    }
    return operations.rescaled(operations.apply(op, a, b, ranges.of(node), wanted), wanted);
  }

  private assign(statement: Assignment, node: ValueNode, variable: Variable): void {
    const { groups, graph } = this.analysis;
    const slot = this.storage.slotOf(variable);
    if (groups.isStored(variable)) {
      slot.writeParts(this.writer, this.partsOf(statement, node, variable));
      return;
    }
    const exact = bounded(this.valueOf(statement, node), this.storage.rangeOf(node));
    const sum = exact.terms.size > MAX_PENDING_TERMS ? condensed(this.writer, exact) : exact;
    this.writer.assign(variable, "set", [lowBitsOf(this.writer, sum)]);
    // With one user, the terms may cancel against that one's. With more, they would be worked out for each.
    const isShared = groups.consumersOf(node).length > 1 || graph.usersOf(node).some(({ op }) => op === "pi");
    const isInLowBits = fits(sum.range) && fitsOneVariable(this.storage.rangeOf(node));
    if (!isInLowBits || !isShared) this.unstored.set(variable, sum);
  }

  private partsOf(statement: Assignment | Store, node: ValueNode, variable: Variable): Operand[] {
    const { demands, ranges } = this.analysis;
    if (demands.of(node) < Demand.Full) {
      const target = this.writer.variable();
      const operands = statement.operands.slice(-node.inputs.length);
      const op = statement.kind === "assign" ? statement.op : "set";
      const isNative = demands.isNative(node) && this.analysis.scales.of(node) === 1;
      if (isNative)
        this.writer.emit(
          this.native(
            {
              ...statement,
              kind: "assign",
              op,
              target,
              operands,
              checks: statement.kind === "assign" ? statement.checks : undefined,
            },
            node,
          ),
        );
      return [isNative ? use(target) : constant(0)];
    }
    const { layout } = this.storage.slotOf(variable);
    const cap = ranges.caps.get(node);
    const isCapped = cap !== undefined && cap !== ANY;
    const sum = this.valueOf(statement, node);
    const parts = layout.partsOf(this.writer, isCapped ? sum : bounded(sum, this.storage.rangeOf(node)));
    if (isCapped && layout.highRange)
      this.probe({ kind: "range", what: "", ...layout.highRange, message: describeOutgrown(cap.max) }, parts[1]);
    return parts;
  }

  /** Each part of a value has a table of its own. */
  private access(access: Load | Store, node: ValueNode, needsHigh: boolean): void {
    const { writer, storage } = this;
    const index = this.index(access.operands[0], this.operandsOf(access)[0]);
    if (access.kind === "store") {
      for (const [part, value] of this.partsOf(access, node, access.cells[0]).entries()) {
        const cells = access.cells.map((cell) => storage.slotOf(cell).parts[part]);
        writer.emit({ ...access, cells, operands: [index, value] });
      }
      return;
    }
    const { layout, parts } = storage.slotOf(access.target);
    const rows = access.cells.map((cell, position): readonly Operand[] => {
      const variable = variableOf(cell);
      if (variable) return storage.slotOf(variable).parts.map(use);
      const sum = new Operations(writer).rescaled(
        this.read(cell, node.inputs[position]),
        this.analysis.scales.of(node),
      );
      return layout.partsOf(writer, sum);
    });
    for (const [part, target] of parts.slice(0, needsHigh ? 2 : 1).entries())
      writer.emit({ ...access, target, cells: rows.map((row) => row[part]), operands: [index] });
  }

  private index(operand: Operand, node: ValueNode): Operand {
    if (this.analysis.scales.of(node) === 1) return this.lowBits(operand);
    return lowBitsOf(this.writer, new Operations(this.writer).rounded(this.read(operand, node), "round"));
  }

  /** What leaves the program is rounded to the nearest whole number, and held within 16 bits. */
  private withResult(statement: Statement, node: ValueNode | undefined): Statement {
    const { ranges, demands } = this.analysis;
    const { writer } = this;
    const [operand] = statement.operands;
    if (node && statement.origin?.printed) {
      const reader = { lowBits: () => this.lowBits(operand), exact: () => this.read(operand, node) };
      return logPrinted(writer, this.analysis, statement, statement.origin.printed, node, reader);
    }
    if (!node || demands.isNarrow(node)) return this.withLowBits(statement);
    if (statement.kind === "probe") return { ...statement, operands: [this.index(operand, node)] };
    if (demands.of(node) < Demand.Full) return this.withLowBits(statement);

    const sum = evaluated(writer, new Operations(writer).rounded(this.read(operand, node), "round"));
    if (fits(sum.range)) return { ...statement, operands: [operandOf(writer, sum)] };
    const result = writer.copy(lowBitsOf(writer, sum));
    for (const limit of [MAX_INT, MIN_INT]) {
      const reach = limit > 0 ? sum.range.max : sum.range.min;
      if (reach === wrap16(reach)) continue;
      when(writer, sum, limit > 0 ? ">" : "<", constantSum(limit), () => {
        // Where the API has a narrower range, its own check tells of that.
        if (!statement.checks?.length)
          this.probe({ kind: "overflow", ...clippingOf(limit, ranges.isOpen(node) ? undefined : reach) });
        writer.assign(result, "set", [constant(limit)]);
      });
    }
    return { ...statement, operands: [use(result)] };
  }
}
