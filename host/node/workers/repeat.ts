// Repeats a world or a shift over seeds, on worker threads.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { OnProgress } from "../../../common/progress.js";
import { UserError } from "../../../common/user-error.js";
import type { ShiftOutcome } from "../../setup/shift-figures.js";
import type { ShiftPlan } from "../../setup/simulated-shift.js";
import type { Cue } from "../../sim/runs/cues.js";
import type { RobotCode, RunOptions, RunOutcome } from "../../sim/runs/run.js";
import type { Lot } from "../../world/lot.js";
import { packageFile } from "../disk.js";

export const MAX_RUNS = 100_000;

interface Seeded {
  readonly seed: number;
}

export type WorkerReply<Outcome> = { readonly outcome: Outcome } | { readonly error: string };

export interface WorkerData extends RobotCode {
  readonly lot: Lot;
  readonly seconds?: number;
  readonly cues: readonly Cue[];
}

/** `seed` is the first run's, and each next run has the next. */
export interface RepeatOptions<Outcome> extends RunOptions {
  readonly runs: number;
  readonly signal?: AbortSignal;
  /** In the order of their seeds, each as early as that order allows. */
  readonly onOutcome?: (outcome: Outcome) => void;
  readonly onProgress?: OnProgress;
}

export function repeatWorld(
  lot: Lot,
  code: RobotCode,
  options: RepeatOptions<RunOutcome>,
  cues: readonly Cue[] = [],
): Promise<RunOutcome[]> {
  const { firmware, programs, controllers } = code;
  const data: WorkerData = { lot, firmware, programs, controllers, seconds: options.seconds, cues };
  return repeatOnWorkers("worker.js", data, options);
}

export function repeatShift(plan: ShiftPlan, options: RepeatOptions<ShiftOutcome>): Promise<ShiftOutcome[]> {
  return repeatOnWorkers("shift-worker.js", plan, options);
}

/** The outcomes are in the order of their seeds, and the same on any number of threads. */
async function repeatOnWorkers<Outcome extends Seeded>(
  module: string,
  workerData: object,
  options: RepeatOptions<Outcome>,
): Promise<Outcome[]> {
  const { runs, seed = 1, signal, onOutcome, onProgress } = options;
  signal?.throwIfAborted();
  if (!Number.isInteger(runs) || runs < 1 || runs > MAX_RUNS)
    throw new UserError(`A world cannot be run ${runs} times. Use a whole number from 1 to ${MAX_RUNS}.`);
  // The command is one bundle, but the package also has each module by itself.
  const file = packageFile("dist", "host", "node", "workers", module);
  const threads = Math.min(runs, availableParallelism());
  const workers = Array.from({ length: threads }, () => new Worker(file, { workerData, execArgv: [] }));
  const outcomes: Outcome[] = [];
  let sent = 0;
  let done = 0;
  let reported = 0;
  try {
    onProgress?.(0, runs);
    await new Promise<void>((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      for (const worker of workers) {
        worker.on("message", (reply: WorkerReply<Outcome>) => {
          if ("error" in reply) return reject(new UserError(reply.error));
          outcomes[reply.outcome.seed - seed] = reply.outcome;
          done++;
          try {
            for (; outcomes[reported]; reported++) onOutcome?.(outcomes[reported]);
          } catch (error) {
            return reject(error);
          }
          onProgress?.(done, runs);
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
