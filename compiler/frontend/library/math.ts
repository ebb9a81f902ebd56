import { fold } from "../../ir/fold.js";
import { use } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { foldConstants } from "../values/arithmetic.js";
import { type Arguments, type Builtin, methods, type Scalar, type Value } from "../values/values.js";

export function createMath(context: Context): Value {
  const unary =
    (op: "abs" | "sign"): Builtin =>
    (args): Scalar => {
      const value = context.scalar(args.at(0));
      if (value.kind === "constant") return { ...foldConstants(Math[op], value), value: fold(op, [value.value]) };
      return { kind: "dynamic", type: "number", variable: context.compute(op, use(value.variable)) };
    };

  const whole = (name: "trunc" | "floor"): Builtin => {
    const round = (args: Arguments): Scalar => {
      const value = context.scalar(args.at(0));
      return value.kind === "constant" ? foldConstants(Math[name], value) : value;
    };
    return Object.assign(round, { rounding: name });
  };

  const extreme =
    (name: "min" | "max"): Builtin =>
    (args): Scalar =>
      [args.at(0), ...args.all.slice(1)]
        .map((argument) => context.scalar(argument))
        .reduce((best, next): Scalar => {
          if (best.kind === "constant" && next.kind === "constant") return foldConstants(Math[name], best, next);
          const variable = context.compute(name, context.operand(best), context.operand(next));
          return { kind: "dynamic", type: "number", variable };
        });

  return methods("Math", {
    abs: unary("abs"),
    sign: unary("sign"),
    min: extreme("min"),
    max: extreme("max"),
    trunc: whole("trunc"),
    floor: whole("floor"),
  });
}
