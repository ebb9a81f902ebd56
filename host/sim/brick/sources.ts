// Reading and writing value sources.
import {
  COUNTER_COUNT,
  DATALOG_ENTRY_BYTES,
  GLOBAL_COUNT,
  Source,
  TASK_COUNT,
  TIMER_COUNT,
  wrap16,
} from "../../../compiler/bytecode/machine.js";
import { type OperandRole, takesSource } from "../../../compiler/bytecode/operand-rules.js";
import type { Machine } from "./machine.js";
import type { Caller } from "./task.js";

const EVENT_SETTINGS: Readonly<Record<number, "clicks" | "upper" | "lower" | "hysteresis" | "clickTicks">> = {
  [Source.clickCounter]: "clicks",
  [Source.upperThreshold]: "upper",
  [Source.lowerThreshold]: "lower",
  [Source.hysteresis]: "hysteresis",
  [Source.clickTime]: "clickTicks",
};

export function readVariable(machine: Machine, task: Caller, variable: number): number | undefined {
  if (variable < GLOBAL_COUNT) return machine.variables[variable];
  return machine.target === "rcx2" ? task?.locals[variable - GLOBAL_COUNT] : undefined;
}

/** Wraps to 16 bits. A variable that does not exist is left alone. */
export function writeVariable(machine: Machine, task: Caller, variable: number, value: number): void {
  if (variable < GLOBAL_COUNT) machine.variables[variable] = value;
  else if (task && machine.target === "rcx2") task.locals[variable - GLOBAL_COUNT] = value;
}

/** An operand's value, or nothing if the firmware ignores that source in this role. What is invalid reads 0. */
export function operand(
  machine: Machine,
  task: Caller,
  role: OperandRole,
  source: number,
  argument: number,
): number | undefined {
  return takesSource(machine.target, role, source) ? anyOperand(machine, task, source, argument) : undefined;
}

/** For operands that take every source. */
export function anyOperand(machine: Machine, task: Caller, source: number, argument: number): number {
  return readSource(machine, task, source, argument) ?? 0;
}

/** The value, or nothing if this firmware has no such source or argument. */
export function readSource(machine: Machine, task: Caller, source: number, argument: number): number | undefined {
  switch (source) {
    case Source.variable:
      return readVariable(machine, task, argument);
    case Source.constant:
      return argument;
    case Source.timer:
      return isTimer(argument) ? machine.timers.tenths(argument) : undefined;
    case Source.outputStatus: {
      const status = machine.outputs[argument]?.own.status();
      return status !== undefined && machine.target === "rcx1" ? status | (argument << 4) : status;
    }
    case Source.random:
      return wrap16(machine.random(argument));
    case Source.slot:
      return machine.slot;
    case Source.sensorValue:
      return machine.inputs[argument]?.value();
    case Source.sensorType:
      return machine.inputs[argument]?.type;
    case Source.sensorMode:
      return machine.inputs[argument]?.mode;
    case Source.sensorRaw:
      return machine.inputs[argument]?.raw;
    case Source.sensorBoolean:
      return machine.inputs[argument]?.boolean;
    case Source.watch:
      return machine.timers.watchMinutes();
    case Source.message:
      return machine.message;
    default:
      return machine.target === "rcx2" ? readRcx2Source(machine, task, source, argument) : undefined;
  }
}

function readRcx2Source(machine: Machine, task: Caller, source: number, argument: number): number | undefined {
  if (source in EVENT_SETTINGS) return machine.events[argument]?.[EVENT_SETTINGS[source]];
  switch (source) {
    case Source.globalOutputStatus:
      return machine.outputs[argument]?.global.status();
    case Source.counter:
      return isCounter(argument) ? machine.variables[argument] : undefined;
    case Source.triggeredEvents: {
      const events = (argument === TASK_COUNT ? task : machine.tasks[argument])?.triggeredEvents;
      return events === undefined ? undefined : wrap16(events);
    }
    case Source.eventState:
      return machine.events[argument]?.band;
    case Source.fastTimer:
      return isTimer(argument) ? machine.timers.hundredths(argument) : undefined;
    case Source.uart:
      return machine.uart[argument];
    case Source.battery:
      return machine.peripherals.batteryMillivolts();
    case Source.firmwareVersion:
      return Number(machine.firmware);
    case Source.indirect:
      return readVariable(machine, task, readVariable(machine, task, argument) ?? -1);
    default: {
      const cell = datalogCell(machine, task, source, argument);
      if (!cell) return undefined;
      return cell.word ? machine.memory.datalogWords.getInt16(cell.offset, true) : machine.memory.datalog[cell.offset];
    }
  }
}

/** Firmware 2.0's `setSource`. A source that cannot be written is left alone. */
export function writeSource(machine: Machine, task: Caller, source: number, argument: number, value: number): void {
  if (source in EVENT_SETTINGS) {
    if (argument < machine.events.length) machine.events[argument][EVENT_SETTINGS[source]] = value;
  } else if (source === Source.variable || (source === Source.counter && isCounter(argument))) {
    writeVariable(machine, task, argument, value);
  } else if (source === Source.indirect) {
    writeVariable(machine, task, readVariable(machine, task, argument) ?? -1, value);
  } else if (source === Source.timer) machine.timers.set(argument, value);
  else if (source === Source.fastTimer) machine.timers.set(argument, Math.trunc(value / 10));
  else if (source === Source.random) machine.randomState = value >>> 0;
  else if (source === Source.slot) machine.selectSlot(value, task !== undefined);
  else if (source === Source.sensorType) machine.inputs[argument]?.setType(value & 0xff);
  else if (source === Source.sensorMode) machine.inputs[argument]?.setMode(value);
  else if (source === Source.watch) machine.timers.setWatch(value);
  else if (source === Source.message) machine.receiveMessage(value);
  else if (source === Source.uart) machine.uart[argument] = value;
  else {
    const cell = datalogCell(machine, task, source, argument);
    if (cell?.word) machine.memory.datalogWords.setInt16(cell.offset, value, true);
    else if (cell) machine.memory.datalog[cell.offset] = value;
  }
}

/** Firmware 0332 treats the datalog as an array. Odd sources take the index from a variable. */
function datalogCell(
  machine: Machine,
  task: Caller,
  source: number,
  argument: number,
): { readonly offset: number; readonly word: boolean } | undefined {
  if (machine.firmware !== "0332") return undefined;
  if (source < Source.datalogTypeIndirect || source > Source.datalogByte) return undefined;
  const index = source % 2 === 1 ? (readVariable(machine, task, argument) ?? -1) : argument;
  const word = source === Source.datalogValue || source === Source.datalogValueIndirect;
  const offset = source >= Source.datalogByteIndirect ? index : index * DATALOG_ENTRY_BYTES + Number(word);
  return index >= 0 && offset < machine.memory.datalog.length ? { offset, word } : undefined;
}

function isTimer(argument: number): boolean {
  return argument >= 0 && argument < TIMER_COUNT;
}

export function isCounter(argument: number): boolean {
  return argument >= 0 && argument < COUNTER_COUNT;
}
