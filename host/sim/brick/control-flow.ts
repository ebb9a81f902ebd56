// The opcodes that work only in a program.
import { Source, TestRelation, wrap16 } from "../../../compiler/bytecode/machine.js";
import type { Args, OpsWith } from "../../../compiler/bytecode/opcodes.js";
import type { Handlers } from "./handlers.js";
import type { Machine } from "./machine.js";
import { anyOperand, operand, readVariable, writeVariable } from "./sources.js";
import type { Task } from "./task.js";

const COUNTER_DEPTH = 4;
/** Stands for whatever firmware 1.0 finds when a test's second value is a constant. */
const GARBAGE = 0x5a5a;

function jump(_: Machine, [target]: Args<"jump">, task: Task): void {
  task.address = target;
}

function holds(relation: number, first: number, second: number): boolean {
  if (relation === TestRelation["<="]) return first <= second;
  if (relation === TestRelation[">="]) return first >= second;
  return (relation === TestRelation["=="]) === (first === second);
}

function test(machine: Machine, args: Args<"test">, task: Task): void {
  const [relationAndSource, secondSource, firstArgument, secondArgument, target] = args;
  const first = anyOperand(machine, task, relationAndSource & 0x3f, firstArgument);
  const garbled = machine.target === "rcx1" && secondSource === Source.constant;
  const second = garbled ? GARBAGE : anyOperand(machine, task, secondSource, secondArgument);
  if (holds(relationAndSource & 0xc0, first, second)) task.address = target;
}

function countDown(_: Machine, [target]: Args<"countDown">, task: Task): void {
  const count = task.counters.pop();
  if (count) task.counters.push(count - 1);
  else task.address = target;
}

function decrementJump(machine: Machine, [variable, target]: Args<"decrementJump">, task: Task): void {
  const value = wrap16((readVariable(machine, task, variable) ?? 0) - 1);
  writeVariable(machine, task, variable, value);
  if (value < 0) task.address = target;
}

function monitor(machine: Machine, [source, argument, target]: Args<"monitor">, task: Task): void {
  task.monitor = task.handlerAt(target, anyOperand(machine, task, source, argument) & 0xffff);
}

export const CONTROL_FLOW: Handlers<OpsWith<{ rcx2: "program" }>, Task, void> = {
  jump,
  jumpFar: jump,
  test,
  testFar: test,
  countDown,
  countDownFar: countDown,
  decrementJump,
  decrementJumpFar: decrementJump,
  monitor,
  monitorFar: monitor,

  pushCounter(machine, [source, argument], task): void {
    const count = operand(machine, task, "counter", source, argument);
    if (count === undefined) return;
    if (task.counters.length < COUNTER_DEPTH) task.counters.push(count >= 0 && count <= 255 ? count : 0);
    // Both firmwares lose a fifth counter, and 1.0 the fourth with it.
    else if (machine.target === "rcx1") task.counters.pop();
  },
  call(machine, [number], task): void {
    const sub = machine.memory.chunk(machine.slot, "sub", number);
    if (!sub?.runnable || !task.chunk) return;
    task.caller = { chunk: task.chunk, address: task.address };
    task.chunk = sub;
    task.address = 0;
  },
  return: (_, __, task): void => task.returnFromSub(),
  wait(machine, [source, argument], task): void {
    const ticks = operand(machine, task, "wait", source, argument) ?? 0;
    task.wakeMs = machine.timers.endOfWait(machine.target === "rcx1" ? ticks & 0xffff : ticks);
  },
  endMonitor(_, __, task): void {
    task.monitor = undefined;
  },
  acquire: (machine, [mask, target], task): void => machine.acquire(task, mask, target),
  release(_, __, task): void {
    task.access = undefined;
  },
  setPriority(_, [priority], task): void {
    task.priority = priority;
  },
  sendMessage(machine, [source, argument], task): void {
    const value = operand(machine, task, "message", source, argument);
    if (value === undefined || (machine.target === "rcx1" && value !== (value & 0xff))) return;
    machine.peripherals.sendMessage(value & 0xff);
  },
};
