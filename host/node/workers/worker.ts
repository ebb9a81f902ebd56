// A thread of `repeatWorld`. It runs the world with each seed that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { UserError } from "../../../common/user-error.js";
import { runWorld } from "../../sim/runs/world-run.js";
import type { Answer, Job } from "./repeat.js";

const { loaded, seconds } = workerData as Job;

function answerTo(seed: number): Answer {
  try {
    const { robots: _, ...outcome } = runWorld(loaded, { seed, seconds });
    return { outcome };
  } catch (error) {
    if (error instanceof UserError) return { refusal: `${error.message} (seed ${seed})` };
    throw error;
  }
}

parentPort?.on("message", (seed: number) => parentPort?.postMessage(answerTo(seed)));
