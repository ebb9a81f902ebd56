// Checking what the API is given.
import { MAX_INT, TICK_MS } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import type { Effect, Operand, Range } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Argument } from "../values.js";

export function numberOperand(context: Context, argument: Argument): Operand {
  return context.operand(context.scalar(argument));
}

/** The range is checked if the value is a constant. */
export function ranged(context: Context, argument: Argument, what: string, min: number, max: number): Operand {
  const operand = numberOperand(context, argument);
  if (operand.kind === "constant" && (operand.value < min || operand.value > max)) {
    context.fail(errors.outOfRange(what, operand.value, min, max), argument.node);
  }
  return operand;
}

/** Emits an instruction whose operand has a range: a constant is checked now, and any other value in simulation. */
export function emitRanged(
  context: Context,
  instruction: Effect,
  argument: Argument,
  rule: Range & { readonly what: string },
): void {
  const operand = ranged(context, argument, rule.what, rule.min, rule.max);
  context.builder.emit(
    { ...instruction, operands: [operand] },
    operand.kind === "constant" ? [] : [{ kind: "range", ...rule }],
  );
}

export function constantIn(context: Context, argument: Argument, what: string, min: number, max: number): number {
  const operand = ranged(context, argument, what, min, max);
  return operand.kind === "constant" ? operand.value : context.fail(errors.notConstant(what), argument.node);
}

/** A constant duration in 10 ms ticks, worked out at full precision and rounded down. */
export function constantTicks(context: Context, argument: Argument, what: string, maxTicks: number = MAX_INT): number {
  const value = context.scalar(argument);
  if (value.kind !== "constant") return context.fail(errors.notConstant(what), argument.node);
  const maxMs = maxTicks * TICK_MS;
  if (!(value.exact >= 0 && value.exact <= maxMs))
    context.fail(errors.outOfRange(what, value.exact, 0, maxMs), argument.node);
  return Math.floor(value.exact / TICK_MS);
}
