// `rcxc/robot` in Node, as its doc comments describe it. Each call adds to the trace what the brick should do.
import { OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import * as api from "../../../robot/index.js";
import { READINGS } from "./trace.js";

function inRange(what, value, low, high) {
  if (value >= low && value <= high) return value;
  throw new RangeError(`${what} ${value} is outside ${low} to ${high}`);
}

function motors(trace) {
  const states = trace.firstDrives.map(({ kind }) => ({ mode: kind, forward: true, power: 7 }));
  function change(names, changesFor) {
    for (const name of new Set(names)) {
      const output = OUTPUT_NAMES.indexOf(name);
      const { mode, forward, power } = Object.assign(states[output], changesFor(states[output]));
      trace.drive(output, mode === "on" ? { kind: forward ? "forward" : "reverse", power } : { kind: mode, power: 0 });
    }
  }
  return (...names) => {
    const run = (forward) => (power) =>
      change(names, (old) => ({ mode: "on", forward, power: inRange("power", power ?? old.power, 0, 7) }));
    return {
      forward: run(true),
      reverse: run(false),
      brake: () => change(names, () => ({ mode: "brake" })),
      coast: () => change(names, () => ({ mode: "coast" })),
      flip: () => change(names, (old) => ({ forward: !old.forward })),
      setPower: (power) => change(names, () => ({ power: inRange("power", power, 0, 7) })),
    };
  };
}

function sensors(trace) {
  const atStart = trace.cleared();
  const cleared = {};
  const read = (input, type, mode, ...more) => trace.read([type, input, mode, ...more].join(" "), READINGS[mode]);
  return {
    lightSensor: (input) => ({
      percent: () => read(input, "light", "percent"),
      raw: () => read(input, "light", "raw"),
    }),
    touchSensor: (input) => ({ pressed: () => read(input, "touch", "boolean") === 1 }),
    temperatureSensor: (input) => ({ celsiusTenths: () => read(input, "temperature", "celsius") }),
    rotationSensor: (input) => ({
      ticks: () => read(input, "rotation", "angle", cleared[input] ?? atStart),
      reset() {
        cleared[input] = trace.cleared();
      },
    }),
  };
}

/** Something that is read, and counts from its last reset. */
function resettable(trace, kind) {
  let cleared = trace.cleared();
  const reset = () => {
    cleared = trace.cleared();
  };
  return { read: () => trace.read(`${kind} ${cleared}`, READINGS[kind]), reset };
}

/** `cells` gets a record of each shared variable, in which the caller puts its `name` if it is exported. */
export function createModel(trace, tasks, cells) {
  const motor = motors(trace);
  const message = resettable(trace, "message");
  const model = {
    motor,
    ...sensors(trace),
    sleep(ms) {
      trace.wait(Math.floor(ms / 10));
      tasks.letOthersRun();
    },
    waitUntil(condition) {
      while (!condition()) {
        tasks.turn();
        tasks.letOthersRun();
      }
    },
    timer() {
      const { read, reset } = resettable(trace, "timer");
      return { tenths: read, reset };
    },
    task(body) {
      const task = { body };
      return { start: () => tasks.start(task), stop: () => tasks.stop(task) };
    },
    stopAllTasks() {
      motor(...OUTPUT_NAMES).brake();
      tasks.stopAll();
    },
    shared(initial) {
      const cell = { initial: +initial, value: initial, name: undefined };
      const set = (value) => {
        if (value !== cell.value) trace.store(() => cell.name, +value);
        cell.value = value;
      };
      const handle = { get: () => cell.value, set };
      cells.set(handle, cell);
      return handle;
    },
    playTone: (hz, ms) => trace.add(`tone ${inRange("frequency", hz, 0, 32767)} for ${Math.floor(ms / 10) * 10}`),
    playSound: (sound) => trace.add(`sound ${sound}`),
    sendMessage: (value) => trace.add(`message ${inRange("message", value, 1, 255)}`),
    message: message.read,
    clearMessage: message.reset,
    datalog: () => ({ add: (value) => trace.add(`log ${value}`) }),
    random: (max) => trace.read(`random up to ${max}`, [0, max]),
  };
  // The enums are the real ones, and so is any function that has no model, which throws.
  return { ...api, ...model };
}
