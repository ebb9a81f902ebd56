// Repeats a world over seeds, on worker threads.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { UserError } from "../../../common/user-error.js";
import type { LoadedWorld } from "../../programs/load-world.js";
import type { RunOptions, RunResult } from "../../sim/runs/world-run.js";
import { packageFile } from "../disk.js";

export const MAX_RUNS = 100_000;

export type Outcome = Omit<RunResult, "robots">;
export type Answer = { readonly outcome: Outcome } | { readonly refusal: string };

export interface Job {
  readonly loaded: LoadedWorld;
  readonly seconds?: number;
}

/** `seed` is the first run's, and each next run has the next. */
export interface RepeatOptions extends RunOptions {
  readonly runs: number;
  readonly signal?: AbortSignal;
  /** In the order of their seeds, as soon as can be. */
  readonly onOutcome?: (outcome: Outcome) => void;
  readonly onProgress?: (done: number) => void;
}

/** The outcomes are in the order of their seeds, and the same on any number of threads. */
export async function repeatWorld(loaded: LoadedWorld, options: RepeatOptions): Promise<Outcome[]> {
  const { runs, seed = 1, seconds, signal, onOutcome, onProgress } = options;
  signal?.throwIfAborted();
  if (!Number.isInteger(runs) || runs < 1 || runs > MAX_RUNS)
    throw new UserError(`A world cannot be run ${runs} times. Use a whole number from 1 to ${MAX_RUNS}.`);
  const workerData: Job = { loaded, seconds };
  // The command is one bundle, but the package also has each module by itself.
  const file = packageFile("dist", "host", "node", "workers", "worker.js");
  const threads = Math.min(runs, availableParallelism());
  const workers = Array.from({ length: threads }, () => new Worker(file, { workerData, execArgv: [] }));
  const outcomes: Outcome[] = [];
  let [sent, done, told] = [0, 0, 0];
  try {
    onProgress?.(0);
    await new Promise<void>((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      for (const worker of workers) {
        worker.on("message", (answer: Answer) => {
          if ("refusal" in answer) return reject(new UserError(answer.refusal));
          outcomes[answer.outcome.seed - seed] = answer.outcome;
          done++;
          try {
            for (; outcomes[told]; told++) onOutcome?.(outcomes[told]);
          } catch (error) {
            return reject(error);
          }
          onProgress?.(done);
          if (done === runs) resolve();
          else if (sent < runs) worker.postMessage(seed + sent++);
        });
        worker.on("error", reject);
        worker.on("exit", () => reject(new UserError("A controller has ended its thread. Return done: true instead.")));
        worker.postMessage(seed + sent++);
      }
    });
    return outcomes;
  } finally {
    await Promise.all(workers.map((worker) => worker.removeAllListeners("message").terminate()));
  }
}
