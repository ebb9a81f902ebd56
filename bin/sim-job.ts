// What one run of `rcxc sim` records and how it ends, whether a world or a program was named.
import { counted } from "../common/counted.js";
import { UserError } from "../common/user-error.js";
import { eventLines, type Log, poseLines } from "../host/sim/records/log-lines.js";
import { sampleRun } from "../host/sim/records/samples.js";
import type { Cue } from "../host/sim/runs/cues.js";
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

type Outcome = Omit<RunOutcome, "warnings">;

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

export function describeEnding({ finished, seconds, collisions }: Outcome, hasFinish: boolean): string {
  const ending = finished ? "Finished after" : hasFinish ? "Not finished after" : "Ran for";
  return `${ending} ${seconds} s, with ${counted(collisions, "collision")}.`;
}

export function whyNot({ seconds }: Outcome): string {
  return `The world's finish was not met in ${seconds} s.`;
}

/** `judged` is the outcome, if the world has a finish. */
export function conclude(files: RunFiles, ending: string, judged: Outcome | undefined): void {
  const reason = judged && !judged.finished ? whyNot(judged) : undefined;
  if (reason) fail(reason);
  files.save({ caption: reason ? `${ending} ${reason}` : ending });
}
