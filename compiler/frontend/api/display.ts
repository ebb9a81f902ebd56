// The LCD.
import { VIEWS } from "../../bytecode/settings.js";
import { constant, effect, use, type Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Builtin } from "../values/values.js";
import { type Bounds, bounded, choice, constantIn, emitBounded, isGiven } from "./arguments.js";
import { onlyOnRcx2 } from "./command.js";
import type { Resources } from "./resources.js";

const FOUR_DIGITS: Bounds = { what: "the number to display", min: -9999, max: 9999 };
const MAX_DECIMALS = 3;

export function displayFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  // The LCD goes on reading its source and cannot read a task-local, so it gets a copy that nothing else changes.
  // With one for each place of the point, a number never shows with the point of the one before.
  const copyFor = (decimals: number): Variable => {
    const copy = resources.displayed.get(decimals) ?? { ...context.newVariable(), volatile: true, external: true };
    copy.name = "the display";
    resources.displayed.set(decimals, copy);
    return copy;
  };

  return {
    ...onlyOnRcx2(context, "show an input with selectView(), record the value with datalog()", {
      display(args): undefined {
        const value = bounded(context, args.at(0), FOUR_DIGITS);
        const decimals = isGiven(args.at(1))
          ? constantIn(context, args.at(1), "the number of decimals", 0, MAX_DECIMALS)
          : 0;
        const copy = value.operand.kind === "constant" ? undefined : copyFor(decimals);
        if (copy) {
          context.store(copy, value.operand);
          emitBounded(context, { kind: "probe", operands: [] }, { ...value, operand: use(copy) });
        }
        context.builder.emit(effect("display", [0, decimals], [copy ? use(copy) : value.operand]));
        resources.usesDisplay = true;
      },
    }),
    selectView(args): undefined {
      context.builder.emit(effect("selectView", [], [constant(choice(context, args.at(0), "the view", VIEWS))]));
      resources.usesDisplay = true;
    },
  };
}
