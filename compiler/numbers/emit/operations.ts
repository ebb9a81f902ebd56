// JavaScript's operators on wide and fixed-point numbers.
import { type Check, constant, type NumberOp, newBlock, type Operand, type Range, use } from "../../ir/ir.js";
import { ANY, shiftCounts, union, within } from "../../ir/range.js";
import type { Writer } from "../../ir/writer.js";
import { around, fits, fitsOneVariable, INT32, magnitudeOf } from "../analysis/intervals.js";
import { gcd, lcm } from "../rationals.js";
import { compute, evaluated, lowBitsOf, multiply } from "./arithmetic.js";
import { flagFor, when, withoutSign } from "./comparison.js";
import { longDivision } from "./long-division.js";
import { divideByConstant, truncateMultiple } from "./short-division.js";
import { condensed, Slot } from "./slot.js";
import {
  add,
  addConstant,
  atomSum,
  bounded,
  cancel,
  commonFactorOf,
  constantSum,
  fromLowBits,
  type Sum,
  scale,
  subtract,
} from "./sum.js";

/** The number `sum / scale`. */
export interface Fixed {
  readonly sum: Sum;
  readonly scale: number;
}

/** `rough` is either of the two nearest whole numbers. */
export type Rounding = "trunc" | "floor" | "ceil" | "round" | "rough";

const ROUNDINGS: Readonly<Partial<Record<NumberOp, Rounding>>> = {
  divide: "trunc",
  floorDivide: "floor",
  ceilDivide: "ceil",
  roundDivide: "round",
  quotient: "rough",
};
const ZERO = constantSum(0);
const UNSIGNED: Range = { min: 0, max: 0xffff };
const WIDEST_SHIFT = 14;

export const whole = (sum: Sum): Fixed => ({ sum, scale: 1 });

export function scaledRange({ min, max }: Range, factor: number): Range {
  const margin = (value: number): number => (factor === 1 ? 0 : 1e-6 + Math.abs(value * factor) * 1e-13);
  return { min: Math.ceil(min * factor - margin(min)) + 0, max: Math.floor(max * factor + margin(max)) };
}

/** Both as whole numbers of one unit. */
export function aligned(a: Fixed, b: Fixed): readonly [Sum, Sum, scale: number] {
  const common = lcm(a.scale, b.scale);
  return [scale(a.sum, common / a.scale), scale(b.sum, common / b.scale), common];
}

export class Operations {
  /** `checks` are those of the statement, for a division by zero. */
  constructor(
    private readonly writer: Writer,
    private readonly checks: readonly Check[] = [],
  ) {}

  /** `range` is the result's. A quotient comes at the scale `wanted`, and any other result at its own. */
  apply(op: NumberOp, a: Fixed, b: Fixed, range: Range, wanted: number): Fixed {
    const { writer } = this;
    const rounding = ROUNDINGS[op];
    if (rounding) {
      const unit = op === "quotient" ? wanted : 1;
      return { sum: this.quotient({ ...a, sum: scale(a.sum, unit) }, b, rounding), scale: unit };
    }
    switch (op) {
      case "multiply":
        return { sum: this.product(a.sum, b.sum), scale: a.scale * b.scale };
      case "abs":
        return { ...a, sum: withoutSign(writer, a.sum).size };
      case "sign":
        return whole(subtract(flagFor(writer, a.sum, ">", ZERO), flagFor(writer, a.sum, "<", ZERO)));
      case "add":
      case "subtract":
      case "min":
      case "max":
      case "remainder": {
        const [left, right, common] = aligned(a, b);
        return { sum: this.atOneScale(op, left, right, scaledRange(range, common)), scale: common };
      }
      case "set":
      case "forget":
        return a;
      default:
        return whole(this.bitwise(op, this.rounded(a, "trunc"), this.rounded(b, "trunc"), range));
    }
  }

  rounded(value: Fixed, rounding: Rounding): Sum {
    return this.divide(value.sum, constantSum(value.scale), rounding);
  }

  /** Off by less than one unit of the new scale. */
  rescaled({ sum, scale: from }: Fixed, to: number): Sum {
    const common = gcd(from, to);
    return this.rounded({ sum: scale(sum, to / common), scale: from / common }, sum.terms.size > 0 ? "rough" : "round");
  }

  private product(a: Sum, b: Sum): Sum {
    const { writer } = this;
    const isPlain = a.terms.size === 0 || b.terms.size === 0;
    const factor = (sum: Sum): Sum => (isPlain || fits(sum.range) ? sum : condensed(writer, sum));
    return multiply(writer, factor(a), factor(b));
  }

  private atOneScale(op: NumberOp, a: Sum, b: Sum, range: Range): Sum {
    const { writer } = this;
    if (op === "add") return add(a, b);
    if (op === "subtract") return subtract(a, b);
    if (op === "remainder") {
      const quotient = evaluated(writer, this.quotient(whole(a), whole(b), "trunc"));
      return subtract(a, multiply(writer, quotient, b));
    }
    const extreme = op === "min" ? "min" : "max";
    const exact = { min: Math[extreme](a.range.min, b.range.min), max: Math[extreme](a.range.max, b.range.max) };
    if (fits(a.range) && fits(b.range)) return compute(writer, extreme, [a, b], exact);
    const result = new Slot(writer.variable(), fitsOneVariable(range) ? range : exact);
    result.write(writer, a);
    when(writer, b, op === "min" ? "<" : ">", a, () => result.write(writer, b));
    return result.read(writer);
  }

  /** Dividing by zero leaves the dividend, as the brick's own division does. */
  private quotient(a: Fixed, b: Fixed, rounding: Rounding): Sum {
    const { writer } = this;
    const common = gcd(a.scale, b.scale);
    let dividend = scale(a.sum, b.scale / common);
    const isNative = fits(dividend.range) && fits(b.sum.range) && a.scale === common && b.scale === 1;
    const exact = around(magnitudeOf(dividend.range));
    if (isNative && fits(exact) && b.sum.terms.size > 0 && (rounding === "trunc" || rounding === "rough")) {
      const operands = [lowBitsOf(writer, dividend), lowBitsOf(writer, b.sum)];
      return atomSum({ operand: writer.compute("divide", operands, this.zeroChecks()), range: exact });
    }
    const { size, sign } = withoutSign(writer, b.sum, true);
    const divisor = scale(this.aboveZero(size, b.scale), a.scale / common);
    if (rounding === "trunc") return multiply(writer, this.divide(dividend, divisor, rounding), sign);
    dividend = multiply(writer, dividend, sign);
    return this.divide(dividend, divisor, rounding);
  }

  private zeroChecks(): Check[] {
    return this.checks.filter(({ kind }) => kind === "zeroDivisor");
  }

  private aboveZero(size: Sum, one: number): Sum {
    const { writer } = this;
    if (size.range.min > 0) return size;
    const range = { min: 1, max: Math.max(size.range.max, one) };
    const result = new Slot(writer.variable(), range);
    const given = evaluated(writer, size);
    result.write(writer, given);
    when(writer, given, "==", ZERO, () => {
      if (this.zeroChecks().length > 0) writer.emit({ kind: "probe", operands: [], checks: this.zeroChecks() });
      result.write(writer, constantSum(one));
    });
    return result.read(writer);
  }

  /** The divisor is above zero. */
  private divide(dividend: Sum, divisor: Sum, rounding: Rounding): Sum {
    const { writer } = this;
    const isConstant = divisor.terms.size === 0;
    if (isConstant && divisor.constant === 1) return dividend;
    const common = [dividend, divisor].reduce((all, it) => gcd(all, gcd(commonFactorOf(it), it.constant)), 0);
    if (common > 1) return this.divide(cancel(dividend, common), cancel(divisor, common), rounding);
    if (rounding === "ceil") return this.divide(addConstant(add(dividend, divisor), -1), divisor, "floor");
    if (rounding === "round") return this.divide(add(dividend, divideByConstant(writer, divisor, 2)), divisor, "floor");
    if (rounding === "trunc" && dividend.range.min < 0) {
      if (fits(dividend.range) && fits(divisor.range)) {
        const range = {
          min: Math.trunc(dividend.range.min / divisor.range.min),
          max: Math.max(0, Math.trunc(dividend.range.max / divisor.range.min)),
        };
        return compute(writer, "divide", [dividend, divisor], { min: range.min + 0, max: range.max });
      }
      const multiple = isConstant && truncateMultiple(writer, dividend, divisor.constant);
      if (multiple) return multiple;
      const { size, sign } = withoutSign(writer, dividend);
      return multiply(writer, this.divide(size, divisor, "floor"), sign);
    }
    if (isConstant) return divideByConstant(writer, dividend, divisor.constant, rounding === "rough");
    if (rounding === "rough" && dividend.range.min < 0) return this.divide(dividend, divisor, "trunc");
    return longDivision(writer, dividend, divisor);
  }

  private bitwise(op: NumberOp, a: Sum, b: Sum, range: Range): Sum {
    const { writer } = this;
    if (op === "and" || op === "or" || op === "xor") {
      const part = (x: Sum, y: Sum): Operand => writer.compute(op, [lowBitsOf(writer, x), lowBitsOf(writer, y)]);
      if (fitsOneVariable(range)) return fromLowBits(part(a, b), range);
      const high = atomSum({ operand: part(this.highHalf(a), this.highHalf(b)), range: ANY });
      return add(scale(high, 2 ** 16), fromLowBits(part(a, b), UNSIGNED));
    }
    if (op === "int16") return atomSum({ operand: lowBitsOf(writer, a), range: ANY });
    if (op === "shiftLeft") return this.wrapped(multiply(writer, this.wrapped(a, INT32), this.powerOfTwo(b)), INT32);
    return this.shiftRight(this.wrapped(a, op === "shiftRight" ? INT32 : { min: 0, max: 2 ** 32 - 1 }), b);
  }

  /** A count that changes halves the value in a loop, which is far quicker than a long division. */
  private shiftRight(value: Sum, count: Sum): Sum {
    const { writer } = this;
    const counts = shiftCounts(count.range);
    if (counts.min === counts.max) return divideByConstant(writer, value, 2 ** counts.min);
    const result = new Slot(writer.variable(), union(value.range, ZERO.range));
    result.write(writer, value);
    const left = writer.copy(writer.compute("and", [lowBitsOf(writer, count), constant(31)]));
    const again = newBlock();
    const done = newBlock();
    writer.jump(again);
    writer.assign(left, "subtract", [use(left), constant(1)]);
    writer.require(use(left), ">=", constant(0), done);
    result.write(writer, divideByConstant(writer, result.read(writer), 2));
    writer.jump(again, done);
    return result.read(writer);
  }

  private highHalf(sum: Sum): Sum {
    return divideByConstant(this.writer, sum, 2 ** 16);
  }

  /** The number in a range of 2^32 that has the same low 32 bits. */
  private wrapped(sum: Sum, range: Range): Sum {
    if (within(sum.range, range)) return sum;
    const high = fromLowBits(lowBitsOf(this.writer, this.highHalf(sum)), range.min < 0 ? ANY : UNSIGNED);
    return add(scale(high, 2 ** 16), fromLowBits(lowBitsOf(this.writer, sum), UNSIGNED));
  }

  private powerOfTwo(count: Sum): Sum {
    const { writer } = this;
    const counts = shiftCounts(count.range);
    if (counts.min === counts.max) return constantSum(2 ** counts.min);
    const masked = writer.compute("and", [lowBitsOf(writer, count), constant(31)]);
    let rest = atomSum({ operand: masked, range: counts });
    let power = constantSum(1);
    for (let left = counts.max; left > 0; left -= WIDEST_SHIFT) {
      const most = Math.min(left, WIDEST_SHIFT);
      const step = left === most ? rest : compute(writer, "min", [rest, constantSum(most)], { min: 0, max: most });
      power = multiply(writer, power, compute(writer, "shiftLeft", [constantSum(1), step], { min: 1, max: 2 ** most }));
      rest = bounded(subtract(rest, step), { min: 0, max: left - most });
    }
    return bounded(power, { min: 2 ** counts.min, max: 2 ** counts.max });
  }
}
