// Checking what the API is given.
import { MAX_INT, MIN_INT, TICK_MS } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { constant, type Effect, type Operand, type Probe, type Range } from "../../ir/ir.js";
import { itemsOf } from "../constructs/structures.js";
import type { Context } from "../context.js";
import type { Argument, Value } from "../values/values.js";

/** The values that an argument may have, and what an error calls it. */
export interface Bounds extends Range {
  readonly what: string;
}

export interface Bounded {
  readonly operand: Operand;
  readonly bounds: Bounds;
}

export const isGiven = ({ value }: Argument): boolean => value.kind !== "undefined";

/** A fraction is rounded to the nearest whole number: a constant now, and any other once it has its format. */
export function numberOperand(context: Context, argument: Argument): Operand {
  const operand = context.operand(context.scalar(argument));
  return operand.kind === "constant" ? constant(Math.round(operand.value) + 0) : operand;
}

/** For a value that the brick keeps or passes on as it is. */
export function wordOperand(context: Context, argument: Argument, what: string): Operand {
  return bounded(context, argument, { what, min: MIN_INT, max: MAX_INT }).operand;
}

/** A constant is checked now, and any other value in simulation, where `emitBounded` uses it. */
export function bounded(context: Context, argument: Argument, bounds: Bounds): Bounded {
  const operand = numberOperand(context, argument);
  const { what, min, max } = bounds;
  if (operand.kind === "constant" && (operand.value < min || operand.value > max)) {
    context.fail(errors.outOfRange(what, operand.value, min, max), argument.node);
  }
  return { operand, bounds };
}

export function emitBounded(context: Context, statement: Effect | Probe, { operand, bounds }: Bounded): void {
  context.builder.emit(
    { ...statement, operands: [operand] },
    operand.kind === "constant" ? [] : [{ kind: "range", ...bounds }],
  );
}

export function constantIn(context: Context, argument: Argument, what: string, min: number, max: number): number {
  const { operand } = bounded(context, argument, { what, min, max });
  return operand.kind === "constant" ? operand.value : context.fail(errors.notConstant(what), argument.node);
}

/** A constant duration in 10 ms ticks, rounded down. */
export function constantTicks(context: Context, argument: Argument, what: string, maxTicks: number = MAX_INT): number {
  const value = context.scalar(argument);
  if (value.kind !== "constant") return context.fail(errors.notConstant(what), argument.node);
  if (value.flaw) context.operand(value);
  const maxMs = maxTicks * TICK_MS;
  if (value.value < 0 || value.value > maxMs)
    context.fail(errors.outOfRange(what, value.value, 0, maxMs), argument.node);
  // JavaScript makes 0.29 * 1000 a little less than 290.
  return Math.floor(value.value / TICK_MS + 1e-9);
}

export function isText({ value }: Argument, text: string): boolean {
  return value.kind === "string" && value.text === text;
}

/** The argument's position among the choices. */
export function choice(
  context: Context,
  argument: Argument,
  what: string,
  choices: readonly (string | number)[],
): number {
  const { value, node } = argument;
  if (value.kind === "dynamic") return context.fail(errors.notConstant(what), node);
  const index = choices.findIndex((it) =>
    typeof it === "string" ? isText(argument, it) : value.kind === "constant" && value.value === it,
  );
  if (index >= 0) return index;
  const written = choices.map((it) => JSON.stringify(it));
  const expected = `${written.slice(0, -1).join(", ")} or ${written.at(-1)}`;
  return context.reject(argument, (found) => errors.wrongKind(expected, found, `pass ${expected}`));
}

/** What the API knows of one of its own objects, such as the outputs of a motor. */
export function lookUp<Facts>(
  context: Context,
  argument: Argument,
  known: ReadonlyMap<Value, Facts>,
  expected: string,
  hint: string = `pass ${expected}, as "rcxc/robot" makes it`,
): Facts {
  if (argument.value.kind === "choice") return context.fail(errors.chosenAtRunTime(expected), argument.node);
  return known.get(argument.value) ?? context.reject(argument, (found) => errors.wrongKind(expected, found, hint));
}

/** The bits of one thing, or of all in an array. */
export function maskOf(context: Context, argument: Argument, bitsOf: (one: Argument) => number): number {
  if (argument.value.kind !== "list") return bitsOf(argument);
  const { node } = argument;
  const mask = itemsOf(context, argument).reduce((bits: number, value) => bits | bitsOf({ value, node }), 0);
  return (
    mask ||
    context.fail(
      errors.wrongKind("at least one item", "an empty array", "put one or more in the array, or leave the call out"),
      node,
    )
  );
}
