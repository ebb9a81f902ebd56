// What one run of `rcxc sim` records and how it ends, whether a world or a program was named.
import { UserError } from "../common/user-error.js";
import { eventLines, type Log, poseLines } from "../host/sim/records/log-lines.js";
import { sampleRun } from "../host/sim/records/samples.js";
import type { Cue } from "../host/sim/runs/cues.js";
import { describeEnding } from "../host/sim/runs/events.js";
import type { Run, RunOutcome } from "../host/sim/runs/run.js";
import type { Playing } from "../host/sim/runs/timeline.js";
import type { Lot } from "../host/world/lot.js";
import { fail } from "./output.js";
import type { RunFiles } from "./run-files.js";

export interface SimJob {
  readonly run: Run;
  /** None on a bench. */
  readonly lot: Lot | undefined;
  readonly durationMs: number;
  readonly cues: readonly Cue[];
  readonly files: RunFiles;
  readonly log: Log | undefined;
}

/** If a host controller throws, the files show the run up to then. */
export function recorded<Result>(job: SimJob, play: (onEvent: Playing["onEvent"]) => Result): Result {
  const { run, lot, durationMs, files, log } = job;
  const stop = sampleRun(run, [...files.recorders, ...(log && lot ? [poseLines(log, lot, true)] : [])], durationMs);
  try {
    const result = play(log && eventLines(log));
    stop();
    return result;
  } catch (error) {
    if (error instanceof UserError) {
      stop();
      files.save({ caption: error.message });
    }
    throw error;
  }
}

/** A run with a `reason` has not met its world's finish. */
export function conclude(files: RunFiles, outcome: Omit<RunOutcome, "warnings">): void {
  const { reason } = outcome;
  if (reason !== undefined) fail(reason);
  files.save({ caption: [describeEnding(outcome), reason].join(" ").trim() });
}
