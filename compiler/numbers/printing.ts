// The part of `console.log` that depends on the numbers' formats. A value is logged as the brick holds it, and the host
// puts it together and scales it.
import { entriesIn, HEADER_MARK, USUAL_ROOM } from "../bytecode/console.js";
import { constantOf } from "../ir/def-use.js";
import { constant, effect, type Operand, type Statement, type Step, set, type Unit, use } from "../ir/ir.js";
import { AS_IT_IS, channelOf, fingerprintOfLines, type PrintedValue } from "../ir/printing.js";
import type { Writer } from "../ir/writer.js";
import { Demand } from "./analysis/demand.js";
import { fits, magnitudeOf } from "./analysis/intervals.js";
import type { Ranges } from "./analysis/ranges.js";
import { ancestorsOf, isClamp, isCopy, type ValueGraph, type ValueNode } from "./analysis/value-graph.js";
import type { NumberAnalysis } from "./choose-formats.js";
import { lowBitsOf } from "./emit/arithmetic.js";
import type { Fixed } from "./emit/operations.js";
import { condensed } from "./emit/slot.js";
import { atomSum } from "./emit/sum.js";

const USUAL_DECIMALS = 2;
const MAX_DECIMALS = 4;
/** Logging this many terms of a sum is quicker than adding them up, and takes little more room. */
const MAX_TERMS = 3;
const MAX_CONDENSED = 2 ** 30;

/**
 * The error that is worth a second variable to get under, if the step prints its operand. Printing must not slow a
 * control loop down, so unless `toFixed` asks for more, a fraction that steers the program is shown as it is held.
 */
export function toleranceOf(step: Step, graph: ValueGraph, ranges: Ranges): number | undefined {
  const printed = step.origin?.printed;
  if (!printed) return undefined;
  const fractionsIn = (nodes: readonly ValueNode[]): ValueNode[] =>
    ancestorsOf(nodes, (it) => !ranges.isWhole(it)).filter((it) => !ranges.isWhole(it));
  if (printed.digits === undefined) {
    const deciding = [...graph.operandsOf].flatMap(([other, operands]) => {
      const result = graph.resultOf.get(other);
      return (result ? ranges.isWhole(result) : !other.origin?.printed) ? operands : [];
    });
    const steering = new Set(fractionsIn(deciding));
    if (fractionsIn(graph.operandsOf.get(step) ?? []).some((it) => steering.has(it))) return undefined;
  }
  return 10 ** -Math.min(printed.digits ?? USUAL_DECIMALS, MAX_DECIMALS) / 2;
}

/** The two ways to read a printed value. */
interface Reader {
  lowBits(): Operand;
  exact(): Fixed;
}

/** Writes all but the last of the statements that log the value, and gives that one. */
export function logPrinted(
  writer: Writer,
  { ranges, scales, demands }: NumberAnalysis,
  statement: Statement,
  printed: PrintedValue,
  node: ValueNode,
  reader: Reader,
): Statement {
  const isInfinite = (it: ValueNode): boolean => Math.abs(it.value ?? 0) === Infinity;
  const passesOn = (it: ValueNode): boolean => isCopy(it) || isClamp(it) || it.op === "abs";
  const infinity = ancestorsOf([node], passesOn).some(isInfinite) ? ranges.infinity : undefined;
  let parts: Operand[];
  if (demands.isNarrow(node) || demands.of(node) < Demand.Full) {
    writer.origin = statement.origin;
    parts = [reader.lowBits()];
    printed.encoding = { ...AS_IT_IS, infinity };
  } else {
    const { sum, scale } = reader.exact();
    const isRounded = (it: ValueNode): boolean => !it.test && !ranges.isWhole(it) && scales.slackOf(it) > 0;
    const decimals = ancestorsOf([node], (it) => !ranges.isWhole(it)).some(isRounded) ? USUAL_DECIMALS : undefined;
    const isLong = sum.terms.size > MAX_TERMS && magnitudeOf(sum.range) <= MAX_CONDENSED;
    const logged = fits(sum.range) || !isLong ? sum : condensed(writer, sum);
    if (fits(sum.range) || logged.terms.size === 0) {
      parts = [lowBitsOf(writer, sum)];
      const asOne = logged.terms.size === 0 ? { weights: [0], offset: logged.constant } : AS_IT_IS;
      printed.encoding = { ...asOne, scale, decimals, infinity };
    } else {
      parts = [...logged.terms.keys()].map((atom) => lowBitsOf(writer, atomSum(atom)));
      printed.encoding = { weights: [...logged.terms.values()], offset: logged.constant, scale, decimals, infinity };
    }
  }
  const log = effect("log", [], [use(printed.variable)]);
  for (const [index, part] of parts.entries()) {
    if (index > 0) writer.emit(log);
    writer.assign(printed.variable, "set", [part]);
  }
  return { ...log, origin: writer.origin };
}

/** Fills in the lines' lengths, and makes the datalog with its header. The linker gives that its size. */
export function finishPrinting({ tasks, printing, datalogSize }: Unit): void {
  if (!printing) return;
  const { channels, counter, variables } = printing;
  for (const printed of counter ? channels : []) {
    const channel = channelOf(printed);
    for (const block of printed.task.blocks) {
      block.statements = block.statements.map((it) => {
        if (it.kind !== "assign" || it.target !== counter) return it;
        const line = channel.lines[constantOf(it.operands[1]) ?? 0];
        return { ...it, operands: [it.operands[0], constant(entriesIn(channel, line))] };
      });
    }
  }
  const [first, ...others] = variables;
  const header = [HEADER_MARK + variables.length, datalogSize, fingerprintOfLines(printing)];
  tasks[0].blocks[0].statements.unshift(
    ...(counter ? [set(counter, constant(USUAL_ROOM))] : []),
    effect("createDatalog", [USUAL_ROOM]),
    ...header.flatMap((value) => [set(first, constant(value)), effect("log", [], [use(first)])]),
    // A variable whose lines the optimiser removes must keep its place, or the program's own log might take that.
    ...others.filter((it) => it !== counter).map((it) => set(it, constant(0))),
  );
}
