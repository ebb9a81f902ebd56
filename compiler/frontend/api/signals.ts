// Sounds, infrared messages and random numbers.
import { MAX_INT } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Builtin, Value } from "../values.js";
import { constantIn, constantTicks, ranged } from "./arguments.js";
import { command } from "./command.js";
import type { Resources } from "./resources.js";

const MAX_TONE_TICKS = 255;
const LAST_SOUND = 5;

export function signalFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  return {
    playTone(args): undefined {
      const hz = ranged(context, args.at(0), "the frequency", 0, MAX_INT);
      const ticks = constantTicks(context, args.at(1), "the tone's length", MAX_TONE_TICKS);
      if (hz.kind === "constant") context.builder.emit(effect("playTone", [hz.value, ticks]));
      else if (context.options.target === "rcx2") context.builder.emit(effect("playVariableTone", [ticks], [hz]));
      else context.fail(errors.needsRcx2("a frequency that is not constant"), args.at(0).node);
    },
    playSound(args): undefined {
      context.builder.emit(effect("playSound", [constantIn(context, args.at(0), "the sound", 0, LAST_SOUND)]));
    },
    sendMessage(args): undefined {
      context.builder.emit(effect("sendMessage", [], [ranged(context, args.at(0), "the message", 1, 255)]));
    },
    message(): Value {
      resources.readsMessages = true;
      return context.read({ kind: "reading", source: "message", argument: 0 });
    },
    clearMessage: command(context, "clearMessage"),
    random(args): Value {
      const max = constantIn(context, args.at(0), "the largest random number", 0, MAX_INT);
      return context.read({ kind: "reading", source: "random", argument: max });
    },
  };
}
