// Where several ways through the code meet, each with a value.
import type { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import type { Block } from "../ir/ir.js";
import type { Arm, Context } from "./context.js";
import { areIdentical, describe, isScalar, POISON, type Value } from "./values.js";

/** Ends the present way with a value, if it can be reached. */
export function endArm(context: Context, arms: Arm[], value: Value, node: ts.Node): void {
  const block = context.builder.suspend();
  if (block) arms.push({ block, value, node });
}

/** Lowers each way that something leads to, and joins them. */
export function choose(context: Context, node: ts.Node, ways: readonly (readonly [Block, () => Value])[]): Value {
  const arms: Arm[] = [];
  for (const [block, lower] of ways) if (context.builder.enter(block)) endArm(context, arms, lower(), node);
  return merge(context, arms);
}

/** The value stays known if every arm gives the same one. Otherwise each arm stores its own in one variable. */
export function merge(context: Context, arms: readonly Arm[]): Value {
  const { builder } = context;
  if (arms.length <= 1) {
    builder.resume(arms.at(0)?.block);
    return arms.at(0)?.value ?? POISON;
  }
  const result = mergedValue(context, arms);
  const join = builder.newBlock();
  for (const arm of arms) {
    builder.resume(arm.block);
    context.attempt(arm.node, undefined, () => {
      if (result.kind === "dynamic" && result !== arm.value) {
        context.store(result.variable, context.operand(context.scalar(arm)));
      }
    });
    builder.jump(join);
  }
  builder.enter(join);
  return result;
}

function mergedValue(context: Context, arms: readonly Arm[]): Value {
  const first = arms[0].value;
  if (arms.some(({ value }) => value.kind === "poison")) return POISON;
  const other = arms.find(({ value }) => !isSame(value, first));
  if (!other) return first;
  const unstorable = arms.find(({ value }) => !isScalar(value));
  if (unstorable || !isScalar(first)) {
    context.report(errors.chosenAtRunTime(describe(unstorable?.value ?? first)), other.node);
    return POISON;
  }
  const mixed = arms.find(({ value }) => isScalar(value) && value.type !== first.type);
  if (!mixed) return { kind: "dynamic", type: first.type, variable: context.newVariable() };
  context.report(errors.mixedTypes(), mixed.node);
  return POISON;
}

function isSame(a: Value, b: Value): boolean {
  const sameAtFullPrecision =
    a.kind !== "constant" || b.kind !== "constant" || (a.exact === b.exact && a.flaw === b.flaw);
  return sameAtFullPrecision && areIdentical(a, b);
}
