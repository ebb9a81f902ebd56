// Waiting.
import { TICK_MS } from "../../bytecode/machine.js";
import { constant, effect, use } from "../../ir/ir.js";
import { invoke } from "../constructs/calls.js";
import { branchOnTruth, branchOrExplore } from "../constructs/conditions.js";
import type { Context } from "../context.js";
import type { Argument, Builtin } from "../values/values.js";
import { constantTicks } from "./arguments.js";

/** Works the time out now, and gives what emits the wait. */
export function prepareWait(context: Context, ms: Argument): () => void {
  const { builder } = context;
  const ticks =
    ms.value.kind === "constant"
      ? constant(constantTicks(context, ms, "the time"))
      : use(context.compute("divide", context.operand(context.scalar(ms)), constant(TICK_MS)));
  const wait = (): void => builder.emit(effect("wait", [], [ticks]));
  // Firmware 0309 takes a negative time for minutes.
  const needsTest = context.options.target === "rcx1" && ticks.kind !== "constant";
  return needsTest ? (): void => builder.when(ticks, ">", constant(0), wait) : wait;
}

export function timeFunctions(context: Context): Record<string, Builtin> {
  return {
    sleep(args): undefined {
      prepareWait(context, args.at(0))();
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
