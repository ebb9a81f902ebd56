// JavaScript's integer operators, wrapped to 16 bits.
import { wrap16 } from "../../bytecode/machine.js";
import { rulesOf, unwrapped } from "../../ir/fold.js";
import type { BinaryOp, Rule } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { mapOptions } from "./choices.js";
import type { Constant, Keyed, Scalar, Value } from "./values.js";

/** `trunc` and `floor` are the two divisions. */
const OPERATIONS = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "%": "remainder",
  trunc: "divide",
  floor: "floorDivide",
  "&": "and",
  "|": "or",
  "^": "xor",
  "<<": "shiftLeft",
  ">>": "shiftRight",
  ">>>": "shiftRightUnsigned",
} as const satisfies Record<string, BinaryOp>;

export type Operator = keyof typeof OPERATIONS;

export function foldConstants(apply: (...values: number[]) => number, ...operands: readonly Constant[]): Constant {
  const flaw = operands.find((operand) => operand.flaw)?.flaw;
  return {
    kind: "constant",
    type: "number",
    value: wrap16(apply(...operands.map(({ value }) => value))),
    exact: apply(...operands.map(({ exact }) => exact)),
    flaw: flaw && { ...flaw, isMask: false },
    failedCheck: operands.find((operand) => operand.failedCheck)?.failedCheck,
  };
}

/** The same for an operation that the IR lacks, and that may overflow. */
export function foldChecked(
  context: Context,
  apply: (a: number, b: number) => number,
  a: Constant,
  b: Constant,
): Constant {
  const result = foldConstants(apply, a, b);
  const overflows = Math.trunc(apply(a.value, b.value)) !== result.value;
  return blamed(context, result, overflows ? { kind: "overflow" } : undefined);
}

function blamed({ builder: { origin } }: Context, result: Constant, broken: Rule | undefined): Constant {
  return broken && origin && !result.failedCheck ? { ...result, failedCheck: { ...broken, origin } } : result;
}

export function arithmetic(context: Context, operator: Operator, left: Scalar, right: Scalar): Scalar {
  const takesMasks = operator === "&" || operator === "|" || operator === "^";
  const [a, b] = [left, right].map((value) => (takesMasks ? asMask(value) : value));
  const op = OPERATIONS[operator];
  if (a.kind === "constant" && b.kind === "constant") return foldOperation(context, op, a, b);
  const variable = context.compute(op, context.operand(a), context.operand(b));
  return { kind: "dynamic", type: "number", variable, source: resultsOf(context, op, a, b) };
}

/** A mask may have the sign bit, whether it is written as `0x8000` or as `1 << 15`, and so may the one in `~(1 << 15)`. */
function asMask(value: Scalar): Scalar {
  if (value.kind !== "constant") return value;
  const fits =
    value.failedCheck?.kind === "overflow" && [value.value & 0xffff, value.value | ~0xffff].includes(value.exact);
  return {
    ...value,
    flaw: value.flaw?.isMask ? undefined : value.flaw,
    failedCheck: fits ? undefined : value.failedCheck,
  };
}

/** One of a few constants is still one of a few after an operation with another constant. */
function resultsOf(context: Context, op: BinaryOp, a: Scalar, b: Scalar): Keyed<Value> | undefined {
  const [picked, other] = a.kind === "dynamic" ? [a, b] : [b, a];
  if (picked.kind !== "dynamic" || !picked.source || other.kind !== "constant") return undefined;
  context.handle(picked.source.options.size);
  return mapOptions(picked.source, (option) => {
    if (option.kind !== "constant") return option;
    const [left, right] = picked === a ? [option, other] : [other, option];
    // The simulator checks the operation that is really done.
    return foldConstants((...values) => unwrapped(op, values), left, right);
  });
}

function foldOperation(context: Context, op: BinaryOp, a: Constant, b: Constant): Constant {
  const result = foldConstants((...values) => unwrapped(op, values), a, b);
  const broken = rulesOf(op).find(({ kind }) =>
    kind === "overflow" ? unwrapped(op, [a.value, b.value]) !== result.value : b.value === 0,
  );
  return blamed(context, result, broken);
}
