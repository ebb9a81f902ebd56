// The model's motors and sensors.
import { OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";

export function inRange(what, value, low, high) {
  if (value >= low && value <= high) return value;
  throw new RangeError(`${what} ${value} is outside ${low} to ${high}`);
}

function driveOf({ mode, forward, power, inverted, maxPower }) {
  if (mode !== "on") return { kind: mode, power: 0 };
  return { kind: forward === inverted ? "reverse" : "forward", power: Math.min(power, maxPower) };
}

export function motorFunctions(trace) {
  const unlimited = { enabled: true, inverted: false, maxPower: 7 };
  const states = trace.firstDrives.map(({ kind }) => ({ mode: kind, forward: true, power: 7, ...unlimited }));
  const level = (power) => inRange("power", power, 0, 7);

  /** Each of `changes` gets an output's state and the method's argument, and gives what is new. */
  const device =
    (changes) =>
    (...names) => {
      const method = (change) => (argument) => {
        for (const output of new Set(names.map((name) => OUTPUT_NAMES.indexOf(name)))) {
          const state = Object.assign(states[output], change(states[output], argument));
          if (!state.enabled) state.mode = "coast";
          trace.drive(output, driveOf(state));
        }
      };
      const methods = Object.entries(changes).map(([name, change]) => [name, method(change)]);
      return { ...Object.fromEntries(methods), names };
    };

  return {
    motor: device({
      forward: (old, power = old.power) => ({ mode: "on", forward: true, power: level(power) }),
      reverse: (old, power = old.power) => ({ mode: "on", forward: false, power: level(power) }),
      brake: () => ({ mode: "brake" }),
      coast: () => ({ mode: "coast" }),
      flip: (old) => ({ forward: !old.forward }),
      setPower: (_, power) => ({ power: level(power) }),
    }),
    outputLimits: device({
      setMaxPower: (_, power) => ({ maxPower: level(power) }),
      setInverted: (_, inverted) => ({ inverted }),
      disable: () => ({ enabled: false }),
      enable: () => ({ enabled: true }),
    }),
  };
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
  };
}
