// The firmware keeps a power from a variable within 0 to 7, so the program need not.
import { MAX_INT, MAX_POWER, MIN_INT, type Target } from "../bytecode/machine.js";
import type { Effect, Range } from "../ir/ir.js";
import { ANY, rangeOf, within } from "../ir/range.js";
import { withConstant } from "./algebra.js";
import type { Definitions } from "./available-expressions.js";

/** What a variable may hold for the firmware to clamp it as a power. Firmware 0309 looks only at the low byte. */
const CLAMPED: Readonly<Record<Target, Range>> = { rcx1: { min: -128, max: 127 }, rcx2: ANY };

export function withoutPowerClamp(effect: Effect, definitions: Definitions, target: Target): Effect {
  const definition = effect.op === "setPower" ? definitions.of(effect.operands[0]) : undefined;
  const parts = definition && withConstant(definition);
  if (!parts || !within(rangeOf(parts.operand), CLAMPED[target])) return effect;
  const isCeiling = definition.op === "min" && parts.value === MAX_POWER;
  const isFloor = definition.op === "max" && parts.value === 0;
  if (!isCeiling && !isFloor) return effect;
  const checks = effect.checks?.map((check) => ({ ...check, ...(isCeiling ? { max: MAX_INT } : { min: MIN_INT }) }));
  return withoutPowerClamp({ ...effect, operands: [parts.operand], checks }, definitions, target);
}
