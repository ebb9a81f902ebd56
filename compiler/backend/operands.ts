// Which IR operands are legal in which of the firmware's instructions.

import { MAX_POWER, Source, type Target } from "../bytecode/machine.js";
import type { OpName } from "../bytecode/opcodes.js";
import { type OperandRole, takesSource } from "../bytecode/operand-rules.js";
import type { Operand, Range, Step } from "../ir/ir.js";
import { rangeOf, within } from "../ir/range.js";

const EFFECT_ROLES: Readonly<Partial<Record<OpName, OperandRole>>> = {
  setPower: "power",
  wait: "wait",
  sendMessage: "message",
  log: "log",
  setMaxPower: "power",
  selectView: "view",
  setSource: "set",
  display: "set",
  fireEvents: "set",
  pushCounter: "counter",
};

const POWERS: Range = { min: 0, max: MAX_POWER };
const CLAMPED_SOURCES: readonly number[] = [Source.variable, Source.sensorValue, Source.sensorRaw];

export function sourceOf(operand: Operand): number {
  if (operand.kind === "constant") return Source.constant;
  return Source[operand.kind === "reading" ? operand.source : (operand.source ?? operand.variable.storage)];
}

/** Whether the instructions that a step becomes can read `operand` directly, as its operand number `position`. */
export function accepts(target: Target, step: Step, position: number, operand: Operand): boolean {
  const role = roleOf(step, position);
  const source = sourceOf(operand);
  if (step.kind === "effect" && step.op === "setEvent") return true;
  if (!role) return source === Source.variable || (source === Source.constant && step.kind === "effect");
  const takesOneByte = role === "power" || role === "message" || role === "counter";
  const argument = operand.kind === "constant" ? operand.value : operand.kind === "reading" ? operand.argument : 0;
  if (takesOneByte && argument !== (argument & 0xff)) return false;
  // Only a constant and a variable were recorded as a loop's count.
  if (role === "counter" && source !== Source.constant && source !== Source.variable) return false;
  // A power may rely on being clamped, which was measured only for variables and sensors.
  const needsClamp = role === "power" && operand.kind !== "constant" && !within(rangeOf(operand), POWERS);
  if (needsClamp && !CLAMPED_SOURCES.includes(source)) return false;
  return takesSource(target, role, source);
}

function roleOf(step: Step, position: number): OperandRole | undefined {
  if (step.kind === "effect") return EFFECT_ROLES[step.op];
  if (step.kind === "probe") return undefined;
  if (step.kind === "store") return position === 0 ? undefined : "set";
  if (step.kind !== "assign") return "test";
  // The left operand of a binary operation is copied to the target first.
  return step.op === "set" || position < step.operands.length - 1 ? "set" : "arithmetic";
}
