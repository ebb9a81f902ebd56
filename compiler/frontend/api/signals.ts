// Sounds, infrared messages, events and random numbers.
import { MAX_INT, Source } from "../../bytecode/machine.js";
import { INFRARED_RANGES } from "../../bytecode/settings.js";
import { errors } from "../../diagnostics/catalogue.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Builtin, Value } from "../values/values.js";
import { type Bounds, bounded, choice, constantIn, constantTicks, emitBounded, wordOperand } from "./arguments.js";
import { command, onlyOnRcx2 } from "./command.js";
import { eventFunctions } from "./events.js";
import { regionFunctions } from "./regions.js";
import type { Resources } from "./resources.js";

const MAX_TONE_TICKS = 255;
const LAST_SOUND = 5;
const FREQUENCY: Bounds = { what: "the frequency", min: 0, max: MAX_INT };
const MESSAGE: Bounds = { what: "the message", min: 0, max: 255 };

export function signalFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const muting =
    (op: "mute" | "unmute"): Builtin =>
    (): undefined => {
      resources.usesSound = true;
      context.builder.emit(effect(op, []));
    };

  return {
    playTone(args): undefined {
      resources.usesSound = true;
      const hz = bounded(context, args.at(0), FREQUENCY);
      const ticks = constantTicks(context, args.at(1), "the tone's length", MAX_TONE_TICKS);
      if (hz.operand.kind === "constant") context.builder.emit(effect("playTone", [hz.operand.value, ticks]));
      else if (context.options.target === "rcx2") emitBounded(context, effect("playVariableTone", [ticks]), hz);
      else context.fail(errors.needsRcx2("a frequency that is not constant"), args.at(0).node);
    },
    playSound(args): undefined {
      resources.usesSound = true;
      context.builder.emit(effect("playSound", [constantIn(context, args.at(0), "the sound", 0, LAST_SOUND)]));
    },
    ...onlyOnRcx2(context, "queue one sound at a time, and only while a variable allows it", {
      clearSounds: command(context, "clearSounds"),
      muteSounds: muting("mute"),
      unmuteSounds: muting("unmute"),
    }),

    sendMessage(args): undefined {
      emitBounded(context, effect("sendMessage", []), bounded(context, args.at(0), MESSAGE));
    },
    message(): Value {
      resources.readsMessages = true;
      return context.read({ kind: "reading", source: "message", argument: 0, range: { min: 0, max: MESSAGE.max } });
    },
    clearMessage: command(context, "clearMessage"),
    setInfraredRange(args): undefined {
      context.builder.emit(effect("setRange", [choice(context, args.at(0), "the range", INFRARED_RANGES)]));
    },

    random(args): Value {
      const max = constantIn(context, args.at(0), "the largest random number", 0, MAX_INT);
      return context.read({ kind: "reading", source: "random", argument: max, range: { min: 0, max } });
    },
    ...onlyOnRcx2(context, "work out a sequence of your own, as in `n = (n * 109 + 89) & 255`", {
      setRandomSeed(args): undefined {
        context.builder.emit(effect("setSource", [Source.random, 0], [wordOperand(context, args.at(0), "the seed")]));
      },
    }),

    ...eventFunctions(context, resources),
    ...regionFunctions(context, resources),
  };
}
