// Builds JavaScript's other operators from the firmware's six. Known ranges allow shorter forms.

import { MAX_INT, MIN_INT } from "../bytecode/machine.js";
import { constantOf } from "../ir/def-use.js";
import {
  type Check,
  type CompoundOp,
  constant,
  isCompound,
  type MachineOp,
  newBlock,
  type Operand,
  type Range,
  type TaskCode,
  use,
} from "../ir/ir.js";
import { bitsOf, exactly, rangeOf, shiftCounts, within } from "../ir/range.js";
import { replaceStatements, type Writer } from "../ir/writer.js";
import { isPowerOfTwo } from "./algebra.js";

const ZERO = constant(0);
const ONE = constant(1);
/** The largest power of two that is a positive number. */
const WIDEST_SHIFT = 14;

export function expandOperations(task: TaskCode): boolean {
  return replaceStatements(task, (statement, writer) => {
    if (statement.kind !== "assign" || !isCompound(statement.op)) return false;
    const { op, target, operands, checks } = statement;
    const [a, b] = operands.map((operand) => ({ operand, range: rangeOf(operand) }));
    writer.assign(target, "set", [new Expansion(writer, checks)[op](a, b)]);
    return true;
  });
}

interface Input {
  readonly operand: Operand;
  readonly range: Range;
}

class Expansion implements Record<CompoundOp, (a: Input, b: Input) => Operand> {
  constructor(
    private readonly writer: Writer,
    private readonly checks: readonly Check[] | undefined,
  ) {}

  xor(a: Input, b: Input): Operand {
    const [value, mask] = b.operand.kind === "constant" ? [a, b] : [b, a];
    const bits = constantOf(mask.operand);
    const used = value.range.min >= 0 ? bitsOf(value.range) : -1;
    if (bits !== undefined && (bits & used) === used) return this.op("subtract", mask.operand, value.operand);
    if (bits !== undefined && (bits & used) === 0) return this.op("or", value.operand, mask.operand);
    if (bits === MIN_INT) return this.op("add", value.operand, mask.operand);
    const common = this.op("and", a.operand, b.operand);
    return this.op("subtract", this.op("or", a.operand, b.operand), common);
  }

  remainder(a: Input, b: Input): Operand {
    const size = Math.abs(constantOf(b.operand) ?? 0);
    if (a.range.min >= 0 && isPowerOfTwo(size)) return this.op("and", a.operand, constant(size - 1));
    if (a.range.min >= 0 && a.range.max < 2 * size && size <= MAX_INT) {
      const result = this.writer.copy(a.operand);
      this.writer.when(use(result), ">=", constant(size), () =>
        this.writer.assign(result, "subtract", [use(result), constant(size)]),
      );
      return use(result);
    }
    return this.op("subtract", a.operand, this.op("multiply", this.checked("divide", a.operand, b.operand), b.operand));
  }

  /** The truncated quotient is one too high when the remainder and the divisor have opposite signs. */
  floorDivide(a: Input, b: Input): Operand {
    const { writer } = this;
    const divisor = constantOf(b.operand) ?? 0;
    if (a.range.min >= 0 && b.range.min >= 0) return this.checked("divide", a.operand, b.operand);
    if (isPowerOfTwo(divisor)) return this.shiftRightBy(a, Math.log2(divisor));
    const lift = divisor > 0 ? Math.ceil(-a.range.min / divisor) : 0;
    if (lift > 0 && Math.max(a.range.max, 0) + lift * divisor <= MAX_INT) {
      const lifted = this.op("add", a.operand, constant(lift * divisor));
      return this.op("subtract", this.op("divide", lifted, b.operand), constant(lift));
    }
    const quotient = writer.variable();
    writer.assign(quotient, "divide", [a.operand, b.operand], this.checks);
    const product = this.op("multiply", use(quotient), b.operand);
    const lower = (): void => void writer.assign(quotient, "subtract", [use(quotient), ONE]);
    if (b.range.min > 0) writer.when(product, ">", a.operand, lower);
    else {
      const remainder = this.op("subtract", a.operand, product);
      writer.when(this.op("multiply", remainder, writer.compute("sign", [b.operand])), "<", ZERO, lower);
    }
    return use(quotient);
  }

  shiftLeft(a: Input, b: Input): Operand {
    return this.shift(a, b, ({ operand }, bits) => {
      const first = Math.min(bits, WIDEST_SHIFT);
      const product = this.checked("multiply", operand, constant(1 << first));
      return first === bits ? product : this.checked("multiply", product, constant(1 << Math.min(bits - first, 2)));
    });
  }

  shiftRight(a: Input, b: Input): Operand {
    return this.shift(a, b, (value, bits) => this.shiftRightBy(value, bits));
  }

  /** JavaScript shifts 32 bits, so zeros reach the low 16 only from the 17th step on. */
  shiftRightUnsigned(a: Input, b: Input): Operand {
    const shifted = this.shiftRight(a, b);
    const counts = shiftCounts(b.range);
    if (a.range.min >= 0 || counts.max <= 16) return shifted;
    if (counts.min === counts.max) return this.op("and", shifted, constant(MAX_INT >> (counts.min - 17)));
    const result = this.writer.copy(shifted);
    const count = this.op("and", b.operand, constant(31));
    this.writer.when(count, ">", constant(16), () => {
      const rest = { operand: this.op("subtract", count, constant(17)), range: { min: 0, max: 14 } };
      const mask = this.shiftRight({ operand: constant(MAX_INT), range: exactly(MAX_INT) }, rest);
      this.writer.assign(result, "and", [use(result), mask]);
    });
    return use(result);
  }

  min(a: Input, b: Input): Operand {
    return this.extreme(a, ">", b);
  }

  max(a: Input, b: Input): Operand {
    return this.extreme(a, "<", b);
  }

  private extreme(a: Input, beyond: "<" | ">", b: Input): Operand {
    const [value, limit] = a.operand.kind === "constant" ? [b.operand, a.operand] : [a.operand, b.operand];
    const result = this.writer.copy(value);
    this.writer.when(use(result), beyond, limit, () => this.writer.assign(result, "set", [limit]));
    return use(result);
  }

  /** Clearing the low bits first makes the division exact, so it rounds down for negatives too. */
  private shiftRightBy({ operand, range }: Input, bits: number): Operand {
    if (range.min >= 0) return bits > WIDEST_SHIFT ? ZERO : this.op("divide", operand, constant(1 << bits));
    const [mask, divisor] = bits > WIDEST_SHIFT ? [MIN_INT, MAX_INT] : [-(1 << bits), 1 << bits];
    return this.op("divide", this.op("and", operand, constant(mask)), constant(divisor));
  }

  /** Shifts at once by a constant, and otherwise one bit at a time. */
  private shift(value: Input, count: Input, byBits: (value: Input, bits: number) => Operand): Operand {
    const { writer } = this;
    const counts = shiftCounts(count.range);
    if (counts.min === counts.max) return byBits(value, counts.min);
    const result = writer.copy(value.operand);
    const left = writer.copy(within(count.range, counts) ? count.operand : this.op("and", count.operand, constant(31)));
    const again = newBlock();
    const done = newBlock();
    writer.jump(again);
    writer.assign(left, "subtract", [use(left), ONE]);
    writer.require(use(left), ">=", ZERO, done);
    const range = { min: Math.min(value.range.min, 0), max: MAX_INT };
    writer.assign(result, "set", [byBits({ operand: use(result), range }, 1)]);
    writer.jump(again, done);
    return use(result);
  }

  private op(op: MachineOp, a: Operand, b: Operand): Operand {
    return this.writer.compute(op, [a, b]);
  }

  /** The step in which the user's operation can go wrong. */
  private checked(op: MachineOp, a: Operand, b: Operand): Operand {
    return this.writer.compute(op, [a, b], this.checks);
  }
}
