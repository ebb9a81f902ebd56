// A thread of `repeatWorld`. It runs the world with each seed that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { UserError } from "../../../common/user-error.js";
import { Simulator } from "../../setup/simulator.js";
import { scheduleCues } from "../../sim/runs/cues.js";
import type { RunOutcome } from "../../sim/runs/run.js";
import { nodeRuntime } from "../controller-runtime.js";
import type { WorkerData, WorkerReply } from "./repeat.js";

const { seconds, cues, ...setup } = workerData as WorkerData;

function runWith(seed: number): WorkerReply<RunOutcome> {
  try {
    const { engine, run } = new Simulator({ ...setup, seed, runtime: nodeRuntime });
    scheduleCues(engine, cues);
    const { robots: _, ...outcome } = run.complete(seconds);
    return { outcome };
  } catch (error) {
    if (error instanceof UserError) return { error: `${error.message} (seed ${seed})` };
    throw error;
  }
}

parentPort?.on("message", (seed: number) => parentPort?.postMessage(runWith(seed)));
