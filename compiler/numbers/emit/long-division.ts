// Dividing by a number that is not known until the program runs, or by a large prime.
import { MAX_INT } from "../../bytecode/machine.js";
import { constant, newBlock, type Range, use } from "../../ir/ir.js";
import { within } from "../../ir/range.js";
import type { Writer } from "../../ir/writer.js";
import { fits, magnitudeOf, quotientOf } from "../analysis/intervals.js";
import { largestDivisor } from "../rationals.js";
import { compute, evaluated, lowBitsOf, multiply, operandOf } from "./arithmetic.js";
import { flagFor, when } from "./comparison.js";
import { divideByConstant } from "./short-division.js";
import { condensed, Slot } from "./slot.js";
import { add, atomSum, bounded, commonFactorOf, compact, constantSum, type Sum, scale, subtract } from "./sum.js";

/** A dividend that needs more 16-bit divisions than this is divided bit by bit, in a loop. */
const MAX_DIGITS = 2;
const MAX_BITS = 15;

/** Rounds down. The divisor is above zero. */
export function longDivision(writer: Writer, dividend: Sum, given: Sum): Sum {
  const divisor = condensed(writer, given);
  const exact = quotientOf(dividend.range, divisor.range, 1);
  const range = { min: Math.floor(exact.min), max: Math.floor(exact.max) };
  if (range.min === range.max) return constantSum(range.min);
  if (fits(dividend.range) && fits(divisor.range))
    return compute(writer, dividend.range.min >= 0 ? "divide" : "floorDivide", [dividend, divisor], range);
  if (within(range, { min: -1, max: 0 })) return scale(flagFor(writer, dividend, "<", constantSum(0)), -1);

  // A remainder times this base, plus the next digit, still fits 16 bits.
  const largestBase = Math.floor((MAX_INT + 1) / divisor.range.max);
  const excess = magnitudeOf(dividend.range) / (fits(divisor.range) ? MAX_INT : divisor.range.min);
  const bits = Math.min(Math.max(1, Math.ceil(Math.log2(excess))), MAX_BITS);
  const isShort = largestBase >= 2 && 2 ** Math.floor(Math.log2(largestBase)) >= excess ** (1 / MAX_DIGITS);
  const base = isShort ? digitBase(dividend, excess, largestBase) : 2 ** bits;

  const high = condensed(writer, divideByConstant(writer, dividend, base));
  const low = evaluated(writer, remainderOf(dividend, scale(high, base), base));
  const upper = evaluated(writer, longDivision(writer, high, divisor));
  const rest = remainderOf(high, multiply(writer, upper, divisor), divisor.range.max);
  const lower = isShort
    ? longDivision(writer, add(scale(rest, base), low), divisor)
    : divideBitwise(writer, rest, low, bits, divisor);
  return bounded(add(scale(upper, base), bounded(lower, { min: 0, max: base - 1 })), range);
}

/** A factor of the dividend leaves no low digit. */
function digitBase(dividend: Sum, excess: number, largest: number): number {
  const factor = largestDivisor(commonFactorOf(dividend) || 1, largest);
  return factor >= excess && factor > 1 ? factor : 2 ** Math.floor(Math.log2(largest));
}

function remainderOf(dividend: Sum, multiple: Sum, limit: number): Sum {
  return compact(bounded(subtract(dividend, multiple), { min: 0, max: limit - 1 }));
}

/** Restoring division of `rest * 2^bits + low`, where `rest` is less than the divisor. */
function divideBitwise(writer: Writer, rest: Sum, low: Sum, bits: number, divisor: Sum): Sum {
  const remainders: Range = { min: 0, max: divisor.range.max - 1 };
  const remainder = new Slot(writer.variable(), remainders);
  remainder.write(writer, rest);
  // The dividend's bits leave at its top as the quotient's come in below.
  const shifter = writer.copy(lowBitsOf(writer, low));
  const again = newBlock();
  const done = newBlock();
  if (fits(divisor.range)) {
    when(writer, remainder.read(writer), "==", constantSum(0), () => {
      writer.assign(shifter, "divide", [use(shifter), operandOf(writer, divisor)]);
      writer.jump(done, newBlock());
    });
  }
  writer.assign(shifter, "multiply", [use(shifter), lowBitsOf(writer, constantSum(2 ** (16 - bits)))]);
  const left = writer.copy(constant(bits));
  writer.jump(again);
  const bit = writer.copy(constant(0));
  writer.when(use(shifter), "<", constant(0), () => writer.assign(bit, "set", [constant(1)]));
  writer.assign(shifter, "add", [use(shifter), use(shifter)]);
  const doubled = add(scale(remainder.read(writer), 2), atomSum({ operand: use(bit), range: { min: 0, max: 1 } }));
  const trial = evaluated(
    writer,
    bounded(subtract(doubled, divisor), { min: -divisor.range.max, max: remainders.max }),
  );
  const next = newBlock();
  when(writer, trial, "<", constantSum(0), () => {
    remainder.write(writer, bounded(add(trial, divisor), remainders));
    writer.jump(next, newBlock());
  });
  remainder.write(writer, bounded(trial, remainders));
  writer.assign(shifter, "add", [use(shifter), constant(1)]);
  writer.jump(next);
  writer.assign(left, "subtract", [use(left), constant(1)]);
  writer.require(use(left), "<=", constant(0), again);
  writer.jump(done);
  return atomSum({ operand: use(shifter), range: { min: 0, max: 2 ** bits - 1 } });
}
