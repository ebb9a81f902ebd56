// `rcxc/robot` in Node, as its doc comments describe it. Each call adds to the trace what the brick should do.
import * as api from "../../../robot/index.js";
import { inRange, motorFunctions, sensorFunctions, taken } from "./devices.js";
import { regionFunctions } from "./regions.js";
import { READINGS } from "./trace.js";

/** Something that is read, and counts from its last reset. */
function resettable(trace) {
  let cleared = trace.cleared();
  const reset = () => {
    cleared = trace.cleared();
  };
  return { read: (kind) => trace.read(`${kind} ${cleared}`, READINGS[kind]), reset };
}

function soundFunctions(trace) {
  let muted = false;
  const play = (text) => void (muted || trace.add(text));
  const muting = (on) => () => {
    muted = on;
  };
  return {
    playTone: (hz, ms) => play(`tone ${inRange("frequency", hz, 0, 32767)} for ${Math.floor(ms / 10) * 10}`),
    playSound: (sound) => play(`sound ${sound}`),
    muteSounds: muting(true),
    unmuteSounds: muting(false),
  };
}

function displayFunctions(trace) {
  let shown = "view watch";
  function show(text) {
    if (text !== shown) trace.add(text);
    shown = text;
  }
  return {
    display: (value, decimals = 0) => show(`display ${inRange("display", value, -9999, 9999)} ${decimals}`),
    selectView: (view) => show(`view ${view}`),
  };
}

/** `cells` gets a record of each shared variable, in which the caller puts its `name` if it is exported. */
export function createModel(trace, tasks, cells) {
  const { brakeAll, ...motors } = motorFunctions(trace);
  const message = resettable(trace);
  function timer() {
    const { read, reset } = resettable(trace);
    return { tenths: () => read("timer"), hundredths: () => read("fastTimer"), reset };
  }
  function sleep(ms) {
    trace.wait(taken(Math.floor(ms / 10)));
    tasks.letOthersRun();
  }
  function motor(...names) {
    const made = motors.motor(...names);
    const runFor = (ms, power) => {
      made.run(power);
      sleep(ms);
      made.brake();
    };
    return { ...made, runFor };
  }
  const model = {
    ...motors,
    motor,
    ...sensorFunctions(trace),
    ...regionFunctions(tasks),
    ...soundFunctions(trace),
    ...displayFunctions(trace),
    sleep,
    waitUntil: (condition) => tasks.waitUntil(condition),
    timer,
    fastTimer: timer,
    watchMinutes: () => trace.read("watch", READINGS.watch),
    setWatch: (hours, minutes) => trace.add(`watch ${hours * 60 + minutes}`),
    task(body) {
      const task = { body };
      return { start: () => tasks.start(task), stop: () => tasks.stop(task) };
    },
    stopAllTasks() {
      brakeAll();
      tasks.stopAll();
    },
    shared(initial) {
      const cell = { initial: +initial, value: initial, name: undefined };
      const set = (given) => {
        const value = typeof given === "number" ? taken(given) : given;
        if (value !== cell.value) trace.store(() => cell.name, +value);
        cell.value = value;
      };
      const handle = { get: () => cell.value, set };
      cells.set(handle, cell);
      return handle;
    },
    sendMessage: (value) => trace.add(`message ${inRange("message", value, 0, 255)}`),
    message: () => message.read("message"),
    clearMessage: message.reset,
    setInfraredRange: (range) => trace.add(`range ${range}`),
    datalog: () => ({ add: (value) => trace.add(`log ${taken(value)}`) }),
    random: (max) => trace.read(`random up to ${max}`, [0, max]),
  };
  // The enums are the real ones, and so is any function that has no model, which throws.
  return { ...api, ...model };
}
