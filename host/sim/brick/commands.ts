// The opcodes that work both in a program and as a request.
import { HEADER_ENTRIES } from "../../../compiler/bytecode/console.js";
import { MAX_INT, MAX_POWER, TICK_MS } from "../../../compiler/bytecode/machine.js";
import type { Args, OpsWith } from "../../../compiler/bytecode/opcodes.js";
import { takesSource } from "../../../compiler/bytecode/operand-rules.js";
import { EventInput, INFRARED_RANGES, LOG_TYPES, LOGGED_SOURCES } from "../../../compiler/bytecode/settings.js";
import { headerOf, isConsoleType } from "../../protocol/console-lines.js";
import { byteSum, HEADER, Status } from "../../protocol/frame.js";
import { checkEvents } from "./check-events.js";
import { NUMBER_VIEW, selectView } from "./display.js";
import type { Handler, Handlers } from "./handlers.js";
import type { Machine } from "./machine.js";
import { anyOperand, isCounter, operand, readSource, readVariable, writeSource, writeVariable } from "./sources.js";
import type { Caller } from "./task.js";

type Command<Operands> = Handler<Operands, Caller, void>;

const MODE_BITS = 0xc0;
const SOUND_COUNT = 6;
const Framing = { header: 1, complements: 2, sum: 4 } as const;

function arithmetic(combine: (old: number, value: number) => number): Command<Args<"add">> {
  return (machine, [variable, source, argument], task): void => {
    const value = operand(machine, task, "arithmetic", source, argument);
    if (value === undefined) return;
    writeVariable(machine, task, variable, combine(readVariable(machine, task, variable) ?? 0, value));
  };
}

function power(settings: "own" | "global"): Command<Args<"setPower">> {
  return (machine, [mask, source, argument], task): void => {
    const value = operand(machine, task, "power", source, argument);
    if (value === undefined) return;
    const signed = machine.target === "rcx1" ? (value << 24) >> 24 : value;
    machine.changeOutputs(mask, (output) => {
      output[settings].power = Math.min(Math.max(signed, 0), MAX_POWER);
    });
  };
}

function counter(change: (old: number) => number): Command<Args<"clearCounter">> {
  return (machine, [number]): void => {
    if (!isCounter(number)) return;
    machine.variables[number] = change(machine.variables[number]);
    checkEvents(machine, EventInput.counters + number);
  };
}

function assign<Key extends keyof Machine>(
  key: Key,
  value: (operand: number) => Machine[Key],
): Command<readonly number[]> {
  return (machine, [first]): void => {
    machine[key] = value(first);
  };
}

function log(machine: Machine, [source, argument]: Args<"log">): number[] {
  // Read with no task, since a local is not logged.
  const value = takesSource(machine.target, "log", source)
    ? readSource(machine, undefined, source, argument)
    : undefined;
  if (value === undefined) return [Status.ok];
  const { memory } = machine;
  const entry = { type: LOG_TYPES[LOGGED_SOURCES[source]] + argument, value };
  const first = memory.entries(HEADER_ENTRIES);
  const header = headerOf(first.length > 0 ? first : [entry]);
  const isConsole = header !== undefined && isConsoleType(header, entry.type);
  if (isConsole && machine.console?.hear(machine, header, entry) === false) return [Status.noMemory];
  if (!memory.log(entry.type, value)) return [Status.noMemory];
  const isKept = !header || (!isConsole && ++machine.ownEntryCount <= header.ownSize);
  if (isKept) machine.peripherals.report({ kind: "log", value });
  return [Status.ok];
}

function createDatalog(machine: Machine, [entries]: Args<"createDatalog">): number[] {
  if (!machine.memory.createDatalog(entries)) return [Status.noMemory];
  machine.ownEntryCount = 0;
  machine.console?.reset();
  return [Status.ok];
}

function sendUart(machine: Machine, [first, count]: Args<"sendUart">): void {
  if (first + count > 16) return;
  const framing = machine.uart[16];
  let bytes = [...machine.uart.subarray(first, first + count)];
  if (framing & (Framing.complements | Framing.sum)) bytes.push(byteSum(bytes));
  if (framing & Framing.complements) bytes = bytes.flatMap((byte) => [byte, byte ^ 0xff]);
  machine.peripherals.sendBytes(Uint8Array.from(framing & Framing.header ? [...HEADER, ...bytes] : bytes));
}

export const COMMANDS: Handlers<OpsWith<{ rcx2: "both" }>, Caller, unknown> = {
  set: (machine, [variable, source, argument], task) =>
    writeVariable(machine, task, variable, anyOperand(machine, task, source, argument)),
  add: arithmetic((old, value) => old + value),
  subtract: arithmetic((old, value) => old - value),
  multiply: arithmetic(Math.imul),
  divide: arithmetic((old, value) => (value === 0 ? old : Math.trunc(old / value))),
  sign: arithmetic((_, value) => Math.sign(value)),
  abs: arithmetic((_, value) => Math.min(Math.abs(value), MAX_INT)),
  and: arithmetic((old, value) => old & value),
  or: arithmetic((old, value) => old | value),
  setSource: (machine, [destination, place, source, argument], task) =>
    writeSource(machine, task, destination, place, anyOperand(machine, task, source, argument)),

  startTask: (machine, [number]) => machine.startTask(number),
  stopTask: (machine, [number]) => machine.tasks[number]?.stop(),
  stopAllTasks: (machine) => (machine.target === "rcx2" ? machine.stopAndBrake() : machine.stopTasks()),
  selectSlot: (machine, [slot], task) => machine.selectSlot(slot, task !== undefined && machine.target === "rcx2"),

  setOutput: (machine, [bits]) => machine.setOutputs(bits, bits & MODE_BITS),
  setDirection: (machine, [bits]) => machine.changeOutputs(bits, ({ own }) => own.setDirection(bits & MODE_BITS)),
  setPower: power("own"),
  setGlobalOutput: (machine, [bits]) =>
    machine.changeOutputs(bits, (output) => output.setGlobalMode(bits & MODE_BITS, machine.firmware !== "0332")),
  setGlobalDirection: (machine, [bits]) =>
    machine.changeOutputs(bits, ({ global }) => global.setDirection(bits & MODE_BITS)),
  setMaxPower: power("global"),
  setSensorType: (machine, [input, type]) => machine.inputs[input]?.setType(type),
  setSensorMode: (machine, [input, mode]) => machine.inputs[input]?.setMode(mode),
  clearSensor: (machine, [input]) => machine.inputs[input]?.clear(),
  clearTimer: (machine, [timer]) => machine.timers.set(timer, 0),
  setWatch: (machine, [hours, minutes]) => machine.timers.setWatch(hours * 60 + minutes),

  playSound(machine, [sound]): void {
    if (sound < SOUND_COUNT) machine.play({ kind: "sound", sound });
  },
  playTone: (machine, [hz, ticks]) => machine.play({ kind: "tone", hz, ms: ticks * TICK_MS }),
  playVariableTone: (machine, [variable, ticks], task) =>
    machine.play({ kind: "tone", hz: (readVariable(machine, task, variable) ?? 0) & 0xffff, ms: ticks * TICK_MS }),
  // Sounds are reported as they are queued, and no program can see the queue.
  clearSounds: () => undefined,
  mute: assign("muted", () => true),
  unmute: assign("muted", () => false),
  selectView: (machine, [source, argument], task) =>
    selectView(machine, operand(machine, task, "view", source, argument) ?? machine.view),
  display(machine, [, decimals, source, argument]): void {
    selectView(machine, NUMBER_VIEW);
    machine.displayed = { source, argument, decimals };
  },
  createDatalog,
  log,

  setEvent: (machine, [event, input, type]) => machine.events[event]?.configure(input, type),
  clearEvents(machine): void {
    for (const event of machine.events) event.remove();
  },
  calibrateEvent(machine, [number, upper, lower, hysteresis]): void {
    const event = machine.events.at(number);
    event?.calibrate(machine.inputs[event.input]?.value() ?? 0, upper, lower, hysteresis);
  },
  fireEvents: (machine, [source, argument], task) => machine.fireEvents(anyOperand(machine, task, source, argument)),
  incrementCounter: counter((old) => old + 1),
  decrementCounter: counter((old) => old - 1),
  clearCounter: counter(() => 0),

  setMessage: (machine, [message]) => machine.receiveMessage(message),
  clearMessage: assign("message", () => 0),
  sendUart,
  setRange: (machine, [range]) =>
    machine.peripherals.report({ kind: "range", range: INFRARED_RANGES[Math.sign(range)] }),
  setIdleTime: assign("idleMinutes", (minutes) => minutes),
  powerOff(machine): void {
    if (machine.idleMinutes !== 0) machine.switchOff();
  },
  ping: () => undefined,
};
