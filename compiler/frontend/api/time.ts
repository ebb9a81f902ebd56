// Waiting.
import { TICK_MS } from "../../bytecode/machine.js";
import { constant, effect, use } from "../../ir/ir.js";
import { invoke } from "../constructs/calls.js";
import { branchOnTruth, branchOrExplore } from "../constructs/conditions.js";
import type { Context } from "../context.js";
import type { Builtin } from "../values/values.js";
import { constantTicks } from "./arguments.js";

export function timeFunctions(context: Context): Record<string, Builtin> {
  return {
    sleep(args): undefined {
      const { builder } = context;
      const ms = args.at(0);
      if (ms.value.kind === "constant") {
        builder.emit(effect("wait", [], [constant(constantTicks(context, ms, "the time"))]));
        return;
      }
      const ticks = use(context.compute("divide", context.operand(context.scalar(ms)), constant(TICK_MS)));
      const wait = (): void => builder.emit(effect("wait", [], [ticks]));
      // Firmware 0309 takes a negative time for minutes.
      if (context.options.target === "rcx1") builder.when(ticks, ">", constant(0), wait);
      else wait();
    },

    waitUntil(args): undefined {
      const { builder } = context;
      const again = builder.newBlock();
      const done = builder.newBlock();
      builder.enter(again);
      context.repeating(() =>
        branchOrExplore(context, args.site, done, again, () =>
          branchOnTruth(context, invoke(context, args.at(0), [], args.site), done, again),
        ),
      );
      builder.enter(done);
    },
  };
}
