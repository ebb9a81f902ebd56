// Runs a compiled program on the virtual brick's machine, with hooks that script its readings and trace what it does.

import { seededRandom } from "../../../common/random.js";
import { MAX_INT, nameOf, OUTPUT_NAMES, OutputMode, SensorType } from "../../../compiler/bytecode/machine.js";
import { MAX_SLOPE, SensorMode } from "../../../compiler/bytecode/settings.js";
import { DEFAULT_FIRMWARE } from "../../../host/sim/brick/firmware.js";
import { runRound } from "../../../host/sim/brick/scheduler.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";
import { watchRuntimeChecks } from "../../../host/sim/runtime-checks.js";
import { startOn } from "../start-on.js";
import { READINGS } from "./trace.js";

const MAX_ROUNDS = 3_000_000;
/** After a wrap, a loop may never end. */
const MAX_ROUNDS_AFTER_WRAP = 20_000;
const NEVER = "never cleared";

/** Leaves what another program might have, so that whatever a start fails to set shows. */
function soil(machine, trace) {
  const random = seededRandom(~trace.seed);
  const below = (limit) => Math.floor(random() * limit);
  for (const values of [machine.variables, ...machine.tasks.map((task) => task.locals)]) {
    for (const index of values.keys()) values[index] = 0x4000 + below(0x8000);
  }
  for (const [output, { mode, forward, power }] of trace.firstOutputs.entries()) {
    machine.changeOutputs(1 << output, ({ own }) => Object.assign(own, { mode: OutputMode[mode], forward, power }));
  }
  for (const input of machine.inputs) {
    input.setType(below(2) === 0 ? SensorType.none : SensorType.light);
    input.setMode(SensorMode.edges | 9);
  }
}

const property = (object, name, get, set = () => {}) => Object.defineProperty(object, name, { get, set });

function scriptInput(input, number, trace) {
  let cleared = NEVER;
  const read = (what) => {
    const powered = input.type === SensorType.light || input.type === SensorType.rotation;
    return trace.readInput({ input: number, powered, slope: input.mode & MAX_SLOPE }, what, cleared);
  };
  input.sample = () => {};
  input.clear = () => {
    cleared = trace.cleared();
  };
  input.value = () => read(nameOf(SensorMode, input.mode & ~MAX_SLOPE));
  for (const name of ["raw", "boolean"]) property(input, name, () => read(name));
}

function scriptReadings(machine, trace) {
  for (const [index, input] of machine.inputs.entries()) scriptInput(input, index + 1, trace);
  machine.random = (max) => trace.read(`random up to ${max}`, [0, max]);
  const cleared = {};
  const clear = (key, value) => {
    cleared[key] = value === 0 ? trace.cleared() : `set to ${value}`;
  };
  const read = (kind, key) => trace.read(`${kind} ${cleared[key] ?? NEVER}`, READINGS[kind]);
  machine.timers.set = clear;
  machine.timers.tenths = (timer) => read("timer", timer);
  machine.timers.hundredths = (timer) => read("fastTimer", timer);
  machine.timers.watchMinutes = () => trace.read("watch", READINGS.watch);
  property(
    machine,
    "message",
    () => read("message", "message"),
    (value) => clear("message", value),
  );
}

function traceEffects(machine, trace) {
  const { peripherals, timers, memory } = machine;
  peripherals.sendMessage = (message) => trace.add(`message ${message}`);
  peripherals.report = (event) => {
    if (event.kind === "output") {
      const output = OUTPUT_NAMES.indexOf(event.output);
      trace.drive(output, machine.drives[output]);
    } else if (event.kind === "tone") trace.add(`tone ${event.hz} for ${event.ms}`);
    else trace.add(Object.values(event).join(" "));
  };
  const endOfWait = timers.endOfWait.bind(timers);
  timers.endOfWait = (ticks) => {
    // `waitFor` passes the time in the longest wait there is.
    if (ticks < MAX_INT || !machine.tasks.some((task) => task.monitor)) trace.wait(ticks);
    return endOfWait(ticks);
  };
  timers.setWatch = (minutes) => trace.add(`watch ${minutes}`);
  // Once the program has made its datalog, that never fills.
  memory.createDatalog = () => {
    memory.log = () => true;
    return true;
  };
}

/** Gives a function that traces what the host could have seen change. A variable counts once it has its first value. */
function watchShared(machine, trace, names, firstValues) {
  const seen = [];
  return () => {
    for (const [variable, name] of names.entries()) {
      const value = machine.variables[variable];
      if (seen[variable] === undefined ? value !== firstValues[name] : value === seen[variable]) continue;
      if (seen[variable] !== undefined) trace.store(() => name, value);
      seen[variable] = value;
    }
  };
}

/** The simulator's own watcher, whose looks at an operand are no readings. */
function mishapsOf(machine, program, trace) {
  const mishaps = watchRuntimeChecks(machine, program);
  // The watcher puts the random state back after each look, which may be at two readings.
  property(
    machine,
    "randomState",
    () => 0,
    () => {
      trace.peeks = 0;
    },
  );
  const look = machine.beforeInstruction;
  if (look) machine.beforeInstruction = (task) => trace.peeking(() => look(task));
  return mishaps;
}

/** The model clips a result as the brick does, so that is no reason to differ. */
export const isWrap = ({ kind, description }) =>
  kind === "overflow" && !description.includes("beyond what the brick can take");

/** Gives a function that says how many lines of the trace were settled at the first wrap, and how many mishaps it makes. */
function watchForWrap(machine, trace, mishaps) {
  const look = machine.beforeInstruction;
  let beforeWrap = null;
  const notice = () => {
    if (beforeWrap || !mishaps.some(isWrap)) return;
    // The outputs' latest changes may yet be merged with later ones.
    const lineCount = trace.lines().findLastIndex((line) => !line.startsWith("output")) + 1;
    beforeWrap = { lineCount, mishapCount: mishaps.findIndex(isWrap) + 1 };
  };
  if (look)
    machine.beforeInstruction = (task) => {
      look(task);
      notice();
    };
  return () => beforeWrap;
}

/**
 * Gives the trace's lines, the mishaps that the simulator would warn of, and what came `beforeWrap` if one is a wrap.
 * The rounds are run from here, so that no time goes on waits, sensors or infrared.
 */
export function runOnBrick(program, trace, firstValues, { onMachine, maxRounds = MAX_ROUNDS } = {}) {
  const machine = startOn(new VirtualBrick(DEFAULT_FIRMWARE[program.target]), program.chunks);
  soil(machine, trace);
  scriptReadings(machine, trace);
  traceEffects(machine, trace);
  const mishaps = mishapsOf(machine, program, trace);
  const beforeWrap = watchForWrap(machine, trace, mishaps);
  onMachine?.(machine, mishaps);
  const lookAtShared = watchShared(machine, trace, program.shared, firstValues);

  for (let round = 0; round < (beforeWrap() ? MAX_ROUNDS_AFTER_WRAP : maxRounds); round++) {
    let wakeMs = Number.POSITIVE_INFINITY;
    for (const task of machine.tasks) if (task.chunk) wakeMs = Math.min(wakeMs, task.wakeMs);
    if (wakeMs === Number.POSITIVE_INFINITY) return { lines: trace.lines(), mishaps, beforeWrap: beforeWrap() };
    machine.nowMs = Math.max(machine.nowMs, wakeMs);
    machine.nowMs += runRound(machine);
    lookAtShared();
  }
  return { lines: [...trace.lines(), "no end"], mishaps, beforeWrap: beforeWrap() };
}
