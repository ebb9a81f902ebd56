// By how much a program misses fitting, which tells whether another plan is worth its time.
import { GLOBAL_COUNT, LOCAL_COUNT, MEMORY_BYTES } from "../bytecode/machine.js";
import { Refusal } from "../diagnostics/diagnostic.js";
import type { TaskCode } from "../ir/ir.js";
import { visitLiveness } from "../ir/liveness.js";
import type { Plan } from "../plan.js";
import { bytesIn, type Line } from "./code.js";

export class Shortage extends Refusal {
  constructor(
    { problem, span }: Refusal,
    readonly lack: "memory" | "variables",
    /** What the code alone needs, as a multiple of what the brick has. */
    readonly excess: number,
  ) {
    super(problem, span);
  }
}

export function lackOfMemory(refusal: Refusal, lines: readonly Line[]): Shortage {
  return new Shortage(refusal, "memory", bytesIn(lines) / MEMORY_BYTES);
}

export function lackOfVariables(refusal: Refusal, tasks: readonly TaskCode[], { target }: Plan): Shortage {
  let mostLive = 0;
  for (const task of tasks) {
    visitLiveness(task, (_, live) => {
      mostLive = Math.max(mostLive, live.size);
    });
  }
  return new Shortage(refusal, "variables", mostLive / (GLOBAL_COUNT + LOCAL_COUNT[target]));
}
