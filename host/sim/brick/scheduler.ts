// The firmware's main loop. In a round, each task that is running and not waiting executes one instruction.
import { Source } from "../../../compiler/bytecode/machine.js";
import { isObeyed } from "../../../compiler/bytecode/opcodes.js";
import { COMMANDS } from "./commands.js";
import { CONTROL_FLOW } from "./control-flow.js";
import { anyOperand, dispatchTable } from "./handlers.js";
import type { Machine } from "./machine.js";
import type { StoredChunk } from "./memory.js";
import type { Task } from "./task.js";

const HANDLERS = dispatchTable<Task, unknown>({ ...COMMANDS, ...CONTROL_FLOW });

/** Runs one round at the machine's present time, and gives its length in milliseconds. */
export function runRound(machine: Machine): number {
  checkEvents(machine);
  let executed = 0;
  for (const task of machine.tasks) {
    if (!task.chunk || task.wakeMs > machine.nowMs) continue;
    if (step(machine, task, task.chunk)) executed++;
  }
  return machine.firmware.roundMs + machine.firmware.taskMs * executed;
}

function step(machine: Machine, task: Task, chunk: StoredChunk): boolean {
  if (task.address < 0 || task.address >= chunk.bytes.length) {
    task.stop();
    return false;
  }
  const { instruction, next } = chunk.fetch(task.address);
  task.address = next;
  if (instruction && isObeyed(instruction.op, machine.target, "program")) {
    HANDLERS.get(instruction.op)?.(machine, instruction.args, task);
  }
  return true;
}

function checkEvents(machine: Machine): void {
  const { events, inputs, messageArrived, nowMs } = machine;
  machine.messageArrived = false;
  if (!events.some((event) => event.active)) return;
  const valueAt = (input: number): number => {
    if (input < 3) return inputs[input].value();
    if (input < 7) return machine.timers.tenths(input - 3);
    return input === 7 ? machine.message : anyOperand(machine, undefined, Source.counter, input - 8);
  };
  const seen = { valueAt, sensors: inputs, messageArrived, nowMs };
  machine.fireEvents(
    events.reduce((mask, event, bit) => (event.active && event.check(seen) ? mask | (1 << bit) : mask), 0),
  );
}
