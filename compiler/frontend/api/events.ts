// Firmware 2.0's events. One that is all constants is configured before the program's first line, and only once.
import { MAX_INT, Source, wrap16 } from "../../bytecode/machine.js";
import { EVENT_COUNT, EventInput, EventType } from "../../bytecode/settings.js";
import { errors } from "../../diagnostics/catalogue.js";
import { constantOf } from "../../ir/def-use.js";
import { constant, type Effect, effect, type Range, use, type Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { type Argument, type Arguments, type Builtin, methods, type Value } from "../values/values.js";
import { type Bounded, bounded, emitBounded, isGiven, lookUp } from "./arguments.js";
import { onlyOnRcx2, requireOnce } from "./command.js";
import type { Resources } from "./resources.js";

/** A source of the event's own, such as its upper threshold, and what to write to it. */
type Setting = readonly [source: number, value: Bounded];

const STACKED_BUTTON = errors.unsupported(
  "an event on a touch sensor that shares its input with a light sensor",
  "test pressed() with waitUntil(), or give the touch sensor an input of its own",
);

const fixed = (value: number): Bounded => ({
  operand: constant(value),
  bounds: { what: "the level", min: value, max: value },
});

export function eventFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const configured = new Map<string, Value>();

  const newEvent = ({ site }: Arguments): { readonly number: number; readonly value: Value } => {
    const number = resources.events.size;
    if (number >= EVENT_COUNT) context.fail(errors.tooManyEvents(EVENT_COUNT), site);
    const fire = (): undefined => {
      context.builder.emit(effect("fireEvents", [], [constant(wrap16(1 << number))]));
    };
    const value = methods("an event", { fire });
    resources.events.set(value, 1 << number);
    return { number, value };
  };

  const define = (
    args: Arguments,
    input: number | Variable,
    type: number,
    settings: readonly Setting[] = [],
  ): Value => {
    const constants = settings.map(([, { operand }]) => constantOf(operand));
    const key = [typeof input === "number" ? input : `timer ${input.id}`, type, ...constants].join();
    const isConstant = !constants.includes(undefined);
    const earlier = configured.get(key);
    if (earlier) return earlier;

    const { number, value } = newEvent(args);
    const write = ([source, { operand }]: Setting): Effect => effect("setSource", [source, number], [operand]);
    if (isConstant) {
      configured.set(key, value);
      resources.eventSetUp.push(binding(number, input, type), ...settings.map(write));
    } else {
      context.builder.emit(binding(number, input, type));
      for (const setting of settings) emitBounded(context, write(setting), setting[1]);
    }
    return value;
  };

  const onButton =
    (type: number): Builtin =>
    (args): Value => {
      // The firmware's own test would take a bright floor for a press.
      if (resources.stackedButtons.has(args.at(0).value)) context.fail(STACKED_BUTTON, args.at(0).node);
      return define(
        args,
        lookUp(
          context,
          args.at(0),
          resources.buttons,
          'a touch sensor, or one in the mode "boolean"',
          'pass touchSensor(1) or sensor(1, "boolean"); for any other sensor, use whenAbove() or whenBelow()',
        ),
        type,
      );
    };

  const level = (argument: Argument, range: Range): Bounded =>
    bounded(context, argument, { what: "the level", ...range });

  /** `edgesOf` gives the normal band's lower and upper end. */
  const onBand =
    (type: number, hysteresisAt: number, edgesOf: (args: Arguments, levels: Range) => readonly Bounded[]): Builtin =>
    (args): Value => {
      const { input, levels } = lookUp(context, args.at(0), resources.eventSources, "a sensor or a timer");
      const [lower, upper] = edgesOf(args, levels);
      const hysteresis = isGiven(args.at(hysteresisAt))
        ? bounded(context, args.at(hysteresisAt), { what: "the hysteresis", min: 0, max: MAX_INT })
        : fixed(0);
      // The band follows each write. With hysteresis, it could stick where an earlier program's thresholds put it.
      const settings: Setting[] = [
        [Source.hysteresis, fixed(0)],
        [Source.upperThreshold, upper],
        [Source.lowerThreshold, lower],
      ];
      if (constantOf(hysteresis.operand) !== 0) settings.push([Source.hysteresis, hysteresis]);
      return define(args, input, type, settings);
    };

  return {
    ...onlyOnRcx2(context, "test for it with waitUntil() or in a loop", {
      whenPressed: onButton(EventType.pressed),
      whenReleased: onButton(EventType.released),
      whenAbove: onBand(EventType.high, 2, (args, levels) => [fixed(levels.min), level(args.at(1), levels)]),
      whenBelow: onBand(EventType.low, 2, (args, levels) => [level(args.at(1), levels), fixed(levels.max)]),
      whenBetween: onBand(EventType.normal, 3, (args, levels) => {
        const lower = level(args.at(1), levels);
        return [lower, level(args.at(2), { ...levels, min: constantOf(lower.operand) ?? levels.min })];
      }),
      whenMessage: (args) => define(args, EventInput.message, EventType.message),
    }),
    ...onlyOnRcx2(context, "set a variable that the other task tests", {
      signal(args): Value {
        requireOnce(context, "a signal", args);
        return newEvent(args).value;
      },
    }),
  };
}

function binding(number: number, input: number | Variable, type: number): Effect {
  if (typeof input === "number") return effect("setEvent", [number, input, type]);
  // The firmware watches the timer when no instruction reads it, so it cannot be lent to another.
  input.volatile = input.external = true;
  return effect("setEvent", [number, type], [use(input)]);
}
