// Code that can be abandoned: for an event, or for a task that takes its motors. The body is an inlined closure, so
// every `return` in it leads to the instruction that closes the region.
import { Access, MAX_INT, TASK_COUNT, wrap16 } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { type Block, constant, effect, type Guard, type Operand, set, use } from "../../ir/ir.js";
import { invoke } from "../constructs/calls.js";
import type { Context } from "../context.js";
import { choose } from "../values/merge.js";
import {
  type Argument,
  type Arguments,
  type Builtin,
  booleanValue,
  type Dynamic,
  methods,
  type ScalarType,
  type Value,
} from "../values/values.js";
import { constantIn, isText, lookUp, maskOf } from "./arguments.js";
import { onlyOnRcx2 } from "./command.js";
import type { Resources } from "./resources.js";

const FALSE = constant(0);
const TRUE = constant(1);
/** The argument that stands for the task that asks. */
const TRIGGERED_EVENTS: Operand = { kind: "reading", source: "triggeredEvents", argument: TASK_COUNT };
const LONGEST_WAIT = constant(MAX_INT);

/** The places that a region's run can pass. None holds any of the program's own statements. */
type Region = Readonly<Record<"before" | "begun" | "finished" | "abandoned", Block>>;

/** For a statement that ends the task from wherever it stands. */
export function closeRegion(context: Context, { openRegion }: Resources): void {
  if (openRegion) context.builder.emit(effect(openRegion === "monitor" ? "endMonitor" : "release", []));
}

export function regionFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const refuseNesting = ({ site }: Arguments): void => {
    if (resources.openRegion) context.fail(errors.nestedRegion(), site);
  };

  const guard = (op: Guard["op"], mask: number, lowerBody: () => void): Region => {
    const { builder } = context;
    const [before, begun, finished, abandoned, after] = Array.from({ length: 5 }, () => builder.newBlock());
    builder.enter(before);
    builder.leave({ kind: "guard", op, mask, body: begun, handler: abandoned, operands: [], origin: builder.origin });
    builder.enter(begun);
    builder.enter(builder.newBlock());
    resources.openRegion = op;
    context.region = Symbol();
    try {
      lowerBody();
      builder.enter(finished);
      closeRegion(context, resources);
    } finally {
      resources.openRegion = undefined;
      context.region = undefined;
    }
    builder.jump(after);
    builder.enter(abandoned);
    builder.enter(after);
    return { before, begun, finished, abandoned };
  };

  const calling =
    (body: Argument, { site }: Arguments) =>
    (): void =>
      context.attempt(site, undefined, () => void invoke(context, body, [], site, true));

  /** A value that tells which way the run went. Its stores are added only if the program asks for it. */
  const recorded = (type: ScalarType, ...stores: readonly (readonly [Block, Operand])[]): (() => Dynamic) => {
    const { origin } = context.builder;
    let value: Dynamic | undefined;
    return (): Dynamic => {
      if (value) return value;
      const variable = context.newVariable("variable", origin);
      for (const [block, operand] of stores) block.statements.push(set(variable, operand, origin));
      value = { kind: "dynamic", type, variable };
      return value;
    };
  };

  const watch = (args: Arguments, lowerBody: () => void): Value => {
    const bitOf = (event: Argument): number => lookUp(context, event, resources.events, "an event");
    refuseNesting(args);
    const mask = maskOf(context, args.at(0), bitOf);
    const { finished, abandoned } = guard("monitor", mask, lowerBody);
    const wasAbandoned = recorded("boolean", [finished, FALSE], [abandoned, TRUE]);
    const triggered = recorded("number", [finished, FALSE], [abandoned, TRIGGERED_EVENTS]);
    const endedBy = (given: Arguments): Value => {
      const bit = bitOf(given.at(0)) & mask;
      if (bit === 0) return booleanValue(false);
      if (bit === mask) return wasAbandoned();
      const { builder } = context;
      const yes = builder.newBlock();
      const no = builder.newBlock();
      builder.branch(
        use(context.compute("and", use(triggered().variable), constant(wrap16(bit)))),
        "!=",
        FALSE,
        yes,
        no,
      );
      return choose(context, given.site, [
        [yes, () => booleanValue(true)],
        [no, () => booleanValue(false)],
      ]);
    };
    return methods("an outcome", { finished: recorded("boolean", [finished, TRUE], [abandoned, FALSE]), endedBy });
  };

  const waitForEver = (): void => {
    const { builder } = context;
    const again = builder.newBlock();
    builder.enter(again);
    builder.emit(effect("wait", [], [LONGEST_WAIT]));
    builder.jump(again);
  };

  const accessBits = (held: Argument): number => {
    if (isText(held, "sound")) return Access.sound;
    const outputs = lookUp(context, held, resources.motors, 'a motor or "sound"');
    const firstTwo = Access.A | Access.B;
    return (outputs & firstTwo) | (outputs > firstTwo ? Access.C : 0);
  };

  const hold = (args: Arguments): Value => {
    refuseNesting(args);
    const mask = maskOf(context, args.at(0), accessBits);
    context.builder.emit(effect("setPriority", [constantIn(context, args.at(1), "the priority", 0, 255)]));
    const { before, begun, finished, abandoned } = guard("acquire", mask, calling(args.at(2), args));
    return methods("an outcome", {
      finished: recorded("boolean", [finished, TRUE], [abandoned, FALSE]),
      refused: recorded("boolean", [before, TRUE], [begun, FALSE]),
    });
  };

  return {
    ...onlyOnRcx2(context, "run the work in a task, and stop() it after a waitUntil()", {
      runUntil: (args) => watch(args, calling(args.at(1), args)),
    }),
    ...onlyOnRcx2(context, "use waitUntil()", { waitFor: (args) => watch(args, waitForEver) }),
    ...onlyOnRcx2(context, "let one task drive the motors, and the others ask it through variables", { hold }),
  };
}
