// The four timers and the watch.
import { MAX_INT } from "../../bytecode/machine.js";
import { constant, effect, use, type Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { type Builtin, methods, type Value } from "../values/values.js";
import { constantIn } from "./arguments.js";
import { onlyOnRcx2, reading } from "./command.js";
import type { Resources } from "./resources.js";

export function timerFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const newTimer = (more: (timer: Variable) => Record<string, Builtin>): Value => {
    const timer = context.newVariable("timer");
    const reset = (): undefined => {
      context.store(timer, constant(0));
    };
    reset();
    const value = methods("a timer", { tenths: () => context.read(use(timer)), reset, ...more(timer) }, timer);
    resources.eventSources.set(value, { input: timer, levels: { min: 0, max: MAX_INT } });
    return value;
  };

  return {
    timer: () => newTimer(() => ({})),
    ...onlyOnRcx2(context, "count tenths with timer()", {
      fastTimer: () =>
        newTimer((variable) => ({
          hundredths: () => context.read({ kind: "variable", variable, source: "fastTimer" }),
        })),
    }),
    watchMinutes: reading(context, "watch", 0, { min: 0, max: 24 * 60 - 1 }),
    setWatch(args): undefined {
      const hours = constantIn(context, args.at(0), "the hour", 0, 23);
      context.builder.emit(effect("setWatch", [hours, constantIn(context, args.at(1), "the minute", 0, 59)]));
    },
  };
}
