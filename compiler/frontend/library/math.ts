// `Math`. All of it works on constants, and the part that the brick can do works on any value.
import type { ts } from "ts-morph";
import { MAX_INT, wrap16 } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import type { NumberOp } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { MATH_CONSTANTS, MATH_FUNCTIONS } from "../source/lib.js";
import { arithmetic, asInteger, foldConstants, type Rounding, round } from "../values/arithmetic.js";
import {
  type Arguments,
  type Builtin,
  fixedCell,
  methods,
  numberValue,
  type Scalar,
  type Value,
} from "../values/values.js";

const MAX_EXPONENT = 8;
const TABLE_HINT =
  "make a table, as in `Array.from({ length: 36 }, (_, i) => Math.sin((i * Math.PI) / 18))`, or compare squares in place of roots";

type Apply = (...values: number[]) => number;

function operate(context: Context, node: ts.Node, op: NumberOp, apply: Apply, values: readonly Scalar[]): Scalar {
  if (values.every((it) => it.kind === "constant")) return foldConstants(node, apply, values);
  return { kind: "dynamic", type: "number", variable: context.compute(op, ...values.map((it) => context.operand(it))) };
}

export function power(context: Context, node: ts.Node, base: Scalar, exponent: Scalar): Scalar {
  if (base.kind === "constant" && exponent.kind === "constant") return foldConstants(node, Math.pow, [base, exponent]);
  const times = exponent.kind === "constant" ? exponent.value : Number.NaN;
  if (!Number.isInteger(times) || times < 1 || times > MAX_EXPONENT) {
    const hint = `use a constant whole exponent up to ${MAX_EXPONENT}, a table, or \`1 << n\` for a power of two`;
    return context.fail(errors.unsupported("this power of a value that changes", hint), node);
  }
  return new Array<Scalar>(times)
    .fill(base)
    .reduce((product, factor) => arithmetic(context, node, "*", product, factor));
}

export function int16(context: Context, args: Arguments): Scalar {
  return operate(context, args.site, "int16", wrap16, [asInteger(context, args.site, context.scalar(args.at(0)))]);
}

export function createMath(context: Context): Value {
  const ofConstants =
    (name: (typeof MATH_FUNCTIONS)[number]): Builtin =>
    ({ all, site }): Scalar => {
      const constants = all.map((argument) => {
        const value = context.scalar(argument);
        const what = `Math.${name} of a value that changes`;
        return value.kind === "constant" ? value : context.fail(errors.unsupported(what, TABLE_HINT), argument.node);
      });
      return foldConstants(site, Math[name], constants);
    };
  const unary =
    (op: "abs" | "sign"): Builtin =>
    (args): Scalar =>
      operate(context, args.site, op, Math[op], [context.scalar(args.at(0))]);
  // A whole limit can as well be applied after rounding, where the optimiser can often spare its test.
  const limited = new Map<Scalar, { readonly op: "min" | "max"; readonly operands: readonly Scalar[] }>();
  const limit = (site: ts.Node, op: "min" | "max", operands: readonly Scalar[]): Scalar => {
    const result = operate(context, site, op, Math[op], operands);
    if (operands.some((it) => it.kind === "constant" && Number.isInteger(it.value)))
      limited.set(result, { op, operands });
    return result;
  };
  const rounded = (site: ts.Node, name: Rounding, value: Scalar): Scalar => {
    const made = limited.get(value);
    if (!made) return round(context, site, name, value);
    return limit(
      site,
      made.op,
      made.operands.map((it) => rounded(site, name, it)),
    );
  };
  const rounding =
    (name: Rounding): Builtin =>
    (args): Scalar =>
      rounded(args.site, name, context.scalar(args.at(0)));
  const extreme =
    (op: "min" | "max"): Builtin =>
    ({ all, site }): Scalar => {
      const [first = numberValue(Math[op]()), ...others] = all.map((argument) => context.scalar(argument));
      return others.reduce((best, next) => limit(site, op, [best, next]), first);
    };
  const random: Builtin = ({ site }): Scalar => {
    const drawn = context.read({
      kind: "reading",
      source: "random",
      argument: MAX_INT,
      range: { min: 0, max: MAX_INT },
    });
    return arithmetic(context, site, "/", drawn, numberValue(MAX_INT + 1));
  };

  const math = methods("Math", {
    ...Object.fromEntries(MATH_FUNCTIONS.map((name) => [name, ofConstants(name)])),
    abs: unary("abs"),
    sign: unary("sign"),
    min: extreme("min"),
    max: extreme("max"),
    trunc: rounding("trunc"),
    floor: rounding("floor"),
    ceil: rounding("ceil"),
    round: rounding("round"),
    pow: (args) => power(context, args.site, context.scalar(args.at(0)), context.scalar(args.at(1))),
    random,
  });
  for (const name of MATH_CONSTANTS) math.fields.set(name, fixedCell(numberValue(Math[name])));
  return math;
}
