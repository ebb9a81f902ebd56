// The firmware's main loop. In a round, each task that is running and not waiting executes one instruction.

import { ROUND_TIMES } from "../../../compiler/bytecode/machine.js";
import { checkEvents } from "./check-events.js";
import { COMMANDS } from "./commands.js";
import { CONTROL_FLOW } from "./control-flow.js";
import { refreshDisplay } from "./display.js";
import { dispatchTables } from "./handlers.js";
import type { Machine } from "./machine.js";
import type { StoredChunk } from "./memory.js";
import type { Task } from "./task.js";

const HANDLERS = dispatchTables<Task, unknown>({ ...COMMANDS, ...CONTROL_FLOW }, "program");

/** Runs one round at the machine's present time, and gives its length in milliseconds: 0 if a debugger pauses it. */
export function runRound(machine: Machine): number {
  const { tasks, pausedRound } = machine;
  if (pausedRound) machine.pausedRound = undefined;
  else {
    checkEvents(machine);
    machine.messageArrived = false;
  }
  let executed = pausedRound?.executed ?? 0;
  for (let number = pausedRound?.task ?? 0; number < tasks.length; number++) {
    const task = tasks[number];
    if (!task.chunk || task.wakeMs > machine.nowMs) continue;
    if (machine.shouldPause?.(task)) {
      machine.pausedRound = { task: number, executed };
      return 0;
    }
    if (step(machine, task, task.chunk)) executed++;
  }
  refreshDisplay(machine);
  const { roundMs, taskMs } = ROUND_TIMES[machine.target];
  return roundMs + taskMs * executed;
}

function step(machine: Machine, task: Task, chunk: StoredChunk): boolean {
  if (task.address < 0 || task.address >= chunk.bytes.length) {
    task.stop();
    return false;
  }
  machine.beforeInstruction?.(task);
  const { instruction, next } = chunk.fetch(task.address);
  task.address = next;
  if (instruction) HANDLERS[machine.target].get(instruction.op)?.(machine, instruction.args, task);
  return true;
}
