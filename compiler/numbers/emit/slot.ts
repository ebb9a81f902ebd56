// Where a whole number is kept. One variable has its low 16 bits. If those do not tell its values
// apart, a second has the number divided by a power of two, rounded down.
import { constant, newBlock, type Operand, type Range, use, type Variable } from "../../ir/ir.js";
import { ANY, overlap } from "../../ir/range.js";
import type { Writer } from "../../ir/writer.js";
import { fits, fitsOneVariable, magnitudeOf } from "../analysis/intervals.js";
import { evaluated, lowBitsOf } from "./arithmetic.js";
import { divideByConstant } from "./short-division.js";
import { add, atomSum, bounded, fromLowBits, type Sum, scale } from "./sum.js";

/** The high part stays within this where it can, so that passing a limit shows before it wraps. */
const HIGH_LIMIT = 2 ** 14;
const MAX_TERMS = 3;

/** Another variable that is seen by the same tasks. */
export function companionOf({ id, storage, origin, name, volatile }: Variable, suffix: string): Variable {
  return { id: Math.trunc(id) + 0.5, storage, origin, volatile, name: name && `${name}.${suffix}` };
}

export class Layout {
  /** What the high part counts, and how that is kept in turn. Only a step within a formula needs a third part. */
  private readonly high: { readonly unit: number; readonly layout: Layout } | undefined;
  readonly partCount: number;

  constructor(readonly range: Range) {
    const unit = Math.min(2 ** Math.ceil(Math.log2(magnitudeOf(range) / HIGH_LIMIT)), 2 ** 16);
    this.high = fitsOneVariable(range) ? undefined : { unit, layout: new Layout(inUnits(range, unit)) };
    this.partCount = 1 + (this.high?.layout.partCount ?? 0);
  }

  get highRange(): Range | undefined {
    return this.high?.layout.range;
  }

  /** The low part comes first. */
  partsOf(writer: Writer, sum: Sum): Operand[] {
    const higher = this.high?.layout.partsOf(writer, divideByConstant(writer, sum, this.high.unit)) ?? [];
    return [lowBitsOf(writer, sum), ...higher];
  }

  /** The parts must not change while the sum is in use. */
  sumOf(writer: Writer, [low, ...higher]: readonly Operand[], range: Range): Sum {
    if (!this.high || fitsOneVariable(range)) return fromLowBits(low, range);
    const { unit, layout } = this.high;
    const digit = unit < 2 ** 16 ? writer.compute("and", [low, constant(unit - 1)]) : low;
    const high = layout.sumOf(writer, higher, inUnits(range, unit));
    const sum = add(scale(high, unit), fromLowBits(digit, { min: 0, max: unit - 1 }));
    return { ...bounded(sum, range), congruent: atomSum({ operand: low, range: ANY }) };
  }
}

function inUnits({ min, max }: Range, unit: number): Range {
  return { min: Math.floor(min / unit), max: Math.floor(max / unit) };
}

export class Slot {
  readonly layout: Layout;
  readonly parts: readonly Variable[];

  constructor(variable: Variable, range: Range) {
    this.layout = new Layout(range);
    this.parts = [variable, ...Array.from({ length: this.layout.partCount - 1 }, () => companionOf(variable, "high"))];
  }

  /** `range` is what is known of the value here. */
  read(writer: Writer, range: Range = this.layout.range): Sum {
    const known = fitsOneVariable(range) ? range : (overlap(range, this.layout.range) ?? range);
    return this.layout.sumOf(writer, this.copyParts(writer, fitsOneVariable(known) ? 1 : this.parts.length), known);
  }

  write(writer: Writer, sum: Sum): void {
    this.writeParts(writer, this.layout.partsOf(writer, sum));
  }

  copyParts(writer: Writer, count: number): Operand[] {
    return this.parts.slice(0, count).map((part) => use(writer.copy(use(part))));
  }

  /** Given only the low part, it leaves the other as it is. */
  writeParts(writer: Writer, values: readonly Operand[]): void {
    for (const [index, value] of values.entries()) writer.assign(this.parts[index], "set", [value]);
  }
}

/**
 * Two variables cannot be written at once. So where a value may be read, or its writer stopped, between the two, there
 * are two copies of it. The writer fills the spare one and then counts up a version, whose last bit picks the copy.
 */
export class BufferedSlot extends Slot {
  readonly version: Variable;
  private readonly copies: readonly Slot[];

  constructor(variable: Variable, range: Range) {
    super(variable, range);
    this.version = companionOf(variable, "version");
    this.copies = [new Slot(variable, range), new Slot(companionOf(variable, "spare"), range)];
  }

  /** The copy that version 0 picks. */
  get firstParts(): readonly Variable[] {
    return this.copies[0].parts;
  }

  override copyParts(writer: Writer, count: number): Operand[] {
    const again = newBlock();
    writer.jump(again);
    const seen = use(writer.copy(use(this.version)));
    const copies = this.parts.slice(0, count).map(() => writer.variable());
    this.pick(writer, seen, (current) => {
      for (const [index, copy] of copies.entries()) writer.assign(copy, "set", [use(current.parts[index])]);
    });
    writer.require(use(this.version), "==", seen, again);
    return copies.map(use);
  }

  override writeParts(writer: Writer, values: readonly Operand[]): void {
    const next = writer.compute("add", [use(this.version), constant(1)]);
    this.pick(writer, next, (spare) => spare.writeParts(writer, values));
    writer.assign(this.version, "set", [next]);
  }

  private pick(writer: Writer, version: Operand, work: (copy: Slot) => void): void {
    const done = newBlock();
    writer.when(writer.compute("and", [version, constant(1)]), "==", constant(0), () => {
      work(this.copies[0]);
      writer.jump(done, newBlock());
    });
    work(this.copies[1]);
    writer.jump(done);
  }
}

/** The same number in few terms. Each term keeps a variable busy, and is multiplied by each term of another factor. */
export function condensed(writer: Writer, sum: Sum): Sum {
  if (sum.terms.size <= MAX_TERMS || fits(sum.range)) return evaluated(writer, sum);
  const layout = new Layout(sum.range);
  return layout.sumOf(writer, layout.partsOf(writer, sum), sum.range);
}
