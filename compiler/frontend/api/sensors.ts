// Sensors. An input's type and mode are set once, before the program's first line.

import { MAX_INT, MIN_INT, SensorType } from "../../bytecode/machine.js";
import { DEFAULT_MODES, MAX_SLOPE, SensorMode, type SensorModeName } from "../../bytecode/settings.js";
import { errors } from "../../diagnostics/catalogue.js";
import { constant, type Range, use } from "../../ir/ir.js";
import type { LoweringFacts } from "../analysis/mutability.js";
import { member } from "../constructs/structures.js";
import type { Context } from "../context.js";
import { choose } from "../values/merge.js";
import { type Argument, type Arguments, type Builtin, booleanValue, methods, type Value } from "../values/values.js";
import { choice, constantIn, isGiven } from "./arguments.js";
import { command, reading } from "./command.js";
import { distanceOf, MAX_RAW, pointsOf } from "./ranging.js";
import type { InputSetting, Resources } from "./resources.js";

const RAW: Range = { min: 0, max: MAX_RAW };
const BOOLEAN: Range = { min: 0, max: 1 };
const PERCENT: Range = { min: 0, max: 100 };
const COUNT: Range = { min: 0, max: MAX_INT };
const SIGNED: Range = { min: MIN_INT, max: MAX_INT };

interface Mode {
  /** The type that goes with it, unless the sensor is powered. */
  readonly type: keyof typeof SensorType;
  readonly levels: Range;
  /** It accumulates, so it may wrap, and it can be reset. */
  readonly counts?: boolean;
}

const MODES: Readonly<Record<SensorModeName, Mode>> = {
  raw: { type: "none", levels: RAW },
  boolean: { type: "touch", levels: BOOLEAN },
  edges: { type: "touch", levels: COUNT, counts: true },
  pulses: { type: "touch", levels: COUNT, counts: true },
  percent: { type: "none", levels: PERCENT },
  celsius: { type: "temperature", levels: SIGNED },
  fahrenheit: { type: "temperature", levels: SIGNED },
  angle: { type: "rotation", levels: SIGNED, counts: true },
};
const MODE_NAMES = Object.keys(SensorMode) as SensorModeName[];

/** A closed switch pulls the level below this, and a light sensor in any light does not. */
const STACKED_PRESS_RAW = 250;
/** The inputs that have both a touch and a light sensor. The set lasts for all runs of one lowering. */
const STACKED_INPUTS = new WeakMap<LoweringFacts, Set<number>>();

function stackedInputs(facts: LoweringFacts): Set<number> {
  const inputs = STACKED_INPUTS.get(facts) ?? new Set<number>();
  STACKED_INPUTS.set(facts, inputs);
  return inputs;
}

function settingOf(type: keyof typeof SensorType): Omit<InputSetting, "counts"> {
  return { name: type, type, mode: DEFAULT_MODES[SensorType[type]], slope: 0 };
}

type Methods = Readonly<Record<"value" | "raw" | "pressed" | "reset", Builtin>>;

export function sensorFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const inputOf = (args: Arguments): number => constantIn(context, args.at(0), "the input", 1, 3) - 1;

  const methodsOf = (input: number, mode: SensorModeName): Methods => {
    const { levels, counts } = MODES[mode];
    const nothingToReset: Builtin = ({ site }) =>
      context.fail(
        errors.unsupported(`reset() in the mode "${mode}"`, 'only "edges", "pulses" and "angle" keep a count'),
        site,
      );
    return {
      value: reading(context, "sensorValue", input, counts || levels === SIGNED ? undefined : levels),
      raw: reading(context, "sensorRaw", input, RAW),
      pressed: reading(context, mode === "boolean" ? "sensorValue" : "sensorBoolean", input, BOOLEAN, "boolean"),
      reset: counts ? command(context, "clearSensor", input) : nothingToReset,
    };
  };

  const claim = (
    { site }: Arguments,
    input: number,
    setting: Omit<InputSetting, "counts">,
    pick: (all: Methods) => Record<string, Builtin>,
  ): Value => {
    const { type, mode, slope } = setting;
    const { levels, counts = false } = MODES[mode];
    const earlier = resources.sensors.get(input) ?? { ...setting, counts };
    if (earlier.type !== type || earlier.mode !== mode || earlier.slope !== slope) {
      context.fail(errors.inputConflict(input + 1, earlier.name), site);
    }
    resources.sensors.set(input, earlier);
    const value = methods("a sensor", pick(methodsOf(input, mode)));
    resources.eventSources.set(value, { input, levels });
    if (mode === "boolean") resources.buttons.set(value, input);
    return value;
  };

  const standard =
    (type: keyof typeof SensorType, pick: (all: Methods) => Record<string, Builtin>) =>
    (args: Arguments): Value =>
      claim(args, inputOf(args), settingOf(type), pick);
  const light = standard("light", ({ value, raw }) => ({ percent: value, raw }));
  const touch = standard("touch", ({ pressed }) => ({ pressed }));

  /** A touch sensor that came first has been lowered as if it were alone, so the lowering begins again. */
  const noteStacking = (input: number, other: "light" | "touch"): void => {
    if (resources.sensors.get(input)?.name !== other) return;
    stackedInputs(context.facts).add(input);
    if (other === "light") return;
    resources.sensors.delete(input);
    context.facts.isStale = true;
  };

  const isShorted = (input: number, { site }: Arguments): Value => {
    const { builder } = context;
    const { variable } = context.read({ kind: "reading", source: "sensorRaw", argument: input, range: RAW });
    const pressed = builder.newBlock();
    const released = builder.newBlock();
    builder.branch(use(variable), "<", constant(STACKED_PRESS_RAW), pressed, released);
    return choose(context, site, [
      [pressed, () => booleanValue(true)],
      [released, () => booleanValue(false)],
    ]);
  };

  const option = (options: Argument, key: string, max: number, otherwise: number = 0): number => {
    const { node } = options;
    const argument = isGiven(options) ? { value: member(context, options, key, node), node } : options;
    return isGiven(argument) ? constantIn(context, argument, `the option ${key}`, 0, max) : otherwise;
  };

  return {
    lightSensor(args): Value {
      noteStacking(inputOf(args), "touch");
      return light(args);
    },
    touchSensor(args): Value {
      const input = inputOf(args);
      noteStacking(input, "light");
      if (!stackedInputs(context.facts).has(input)) return touch(args);
      const value = claim(args, input, settingOf("light"), () => ({ pressed: () => isShorted(input, args) }));
      resources.eventSources.delete(value);
      resources.stackedButtons.add(value);
      return value;
    },
    temperatureSensor: standard("temperature", ({ value }) => ({ celsiusTenths: value })),
    rotationSensor: standard("rotation", ({ value, reset }) => ({ ticks: value, reset })),
    rangeSensor(args): Value {
      const input = inputOf(args);
      const points = pointsOf(context, args.at(1));
      const powered = option(args.at(2), "powered", 1, 1) === 1;
      const name = powered ? "range" : "passive range";
      const millimetres = (): Value => {
        const { variable } = context.read({ kind: "reading", source: "sensorRaw", argument: input, range: RAW });
        return distanceOf(context, variable, points);
      };
      const setting = { name, type: powered ? "light" : "none", mode: "raw", slope: 0 } as const;
      const value = claim(args, input, setting, ({ raw }) => ({ millimetres, raw }));
      // The firmware would compare a level in millimetres with the raw one.
      resources.eventSources.delete(value);
      return value;
    },
    sensor(args): Value {
      const input = inputOf(args);
      const mode = MODE_NAMES[choice(context, args.at(1), "the mode", MODE_NAMES)];
      const slope = option(args.at(2), "slope", MAX_SLOPE);
      const powered = option(args.at(2), "powered", 1) === 1 || mode === "angle";
      const type = powered && mode !== "angle" ? "light" : MODES[mode].type;
      const name = `${powered ? "powered" : "passive"} "${mode}"${slope > 0 ? `, slope ${slope}` : ""}`;
      return claim(args, input, { name, type, mode, slope }, (all) => all);
    },
  };
}
