// The model's motors and sensors.
import { MAX_INT, MIN_INT, OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import { DEFAULT_RANGE_MAPPING } from "../../../robot/range-mapping.js";
import { driveOf } from "./trace.js";

/** A number as the API takes it: rounded, and clipped to 16 bits. */
export const taken = (value) => Math.min(Math.max(Math.round(value), MIN_INT), MAX_INT);

export function inRange(what, given, low, high) {
  const value = taken(given);
  if (value >= low && value <= high) return value;
  throw new RangeError(`${what} ${value} is outside ${low} to ${high}`);
}

export function motorFunctions(trace) {
  const states = trace.firstOutputs.map((state) => ({ ...state, enabled: true, isOurs: false }));
  const level = (power) => inRange("power", power, 0, 7);

  /** Each of `changes` gets an output's state and the method's argument, and gives what is new. */
  const device =
    (changes, setUp = () => ({})) =>
    (...names) => {
      const method = (change) => (argument) => {
        for (const output of new Set(names.map((name) => OUTPUT_NAMES.indexOf(name)))) {
          const state = Object.assign(states[output], change(states[output], argument));
          if (!state.enabled) state.mode = "coast";
          trace.drive(output, driveOf(state));
        }
      };
      method(setUp)();
      const methods = Object.entries(changes).map(([name, change]) => [name, method(change)]);
      return { ...Object.fromEntries(methods), names };
    };

  return {
    /** As stopping all tasks does, which sets no output up. */
    brakeAll: device({ brake: () => ({ mode: "brake" }) })(...OUTPUT_NAMES).brake,
    motor: device(
      {
        forward: (old, power = old.power) => ({ mode: "on", forward: true, power: level(power) }),
        reverse: (old, power = old.power) => ({ mode: "on", forward: false, power: level(power) }),
        run: (old, power = old.power) => ({ mode: "on", power: level(power) }),
        setDirection: (_, direction) => ({ forward: direction === "forward" }),
        brake: () => ({ mode: "brake" }),
        coast: () => ({ mode: "coast" }),
        flip: (old) => ({ forward: !old.forward }),
        setPower: (_, power) => ({ power: level(power) }),
      },
      (old) => (old.isOurs ? {} : { isOurs: true, forward: true, power: 7 }),
    ),
    outputLimits: device({
      setMaxPower: (_, power) => ({ maxPower: level(power) }),
      setInverted: (_, inverted) => ({ inverted }),
      disable: () => ({ enabled: false }),
      enable: () => ({ enabled: true }),
    }),
  };
}

/** At full precision, and so not in the way that the compiler does it. */
export function millimetresAt(raw, { near, between = [], far }) {
  const points = [near, ...between, far].sort((a, b) => a.raw - b.raw);
  const above = points.findIndex((point) => point.raw > raw);
  if (above <= 0) return points.at(above).millimetres;
  const [from, to] = points.slice(above - 1);
  return Math.round(from.millimetres + ((raw - from.raw) * (to.millimetres - from.millimetres)) / (to.raw - from.raw));
}

export function sensorFunctions(trace) {
  const atStart = trace.cleared();
  const cleared = {};

  function sensor(input, mode, { powered = mode === "angle", slope = 0 } = {}) {
    const read = (what) => trace.readInput({ input, powered, slope }, what, cleared[input] ?? atStart);
    return {
      value: () => read(mode),
      raw: () => read("raw"),
      pressed: () => read("boolean") === 1,
      reset() {
        cleared[input] = trace.cleared();
      },
    };
  }

  /** `name` is what this kind calls its `value`. */
  const standard = (name, mode, powered) => (input) => {
    const general = sensor(input, mode, { powered });
    return { ...general, [name]: general.value };
  };

  return {
    sensor,
    lightSensor: standard("percent", "percent", true),
    touchSensor: (input) => sensor(input, "boolean"),
    temperatureSensor: standard("celsiusTenths", "celsius", false),
    rotationSensor: standard("ticks", "angle", true),
    rangeSensor(input, mapping = DEFAULT_RANGE_MAPPING, { powered = true } = {}) {
      const { raw } = sensor(input, "raw", { powered });
      return { raw, millimetres: () => millimetresAt(raw(), mapping) };
    },
  };
}
