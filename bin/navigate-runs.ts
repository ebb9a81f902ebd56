// `rcxc navigate --runs`: one lot's shift over many seeds.
import { counted } from "../common/counted.js";
import { repeatShift } from "../host/node/workers/repeat.js";
import {
  MEASURES,
  type Measure,
  type ShiftOutcome,
  type ShiftSummary,
  summariseShifts,
} from "../host/setup/shift-figures.js";
import type { ShiftPlan } from "../host/setup/simulated-shift.js";
import type { Log } from "../host/sim/records/log-lines.js";
import { STANDARD_OUTPUT } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";
import { fail, printResult } from "./output.js";
import { withProgress } from "./progress.js";
import { describeSpread, seedsOf } from "./runs-text.js";

const TITLES: Readonly<Record<Measure, string>> = {
  waitingTime: "waiting time, in seconds",
  longestWait: "longest wait, in seconds",
  rideTime: "ride time, in seconds",
  ridesAnHour: "rides an hour",
  seconds: "seconds for a shift",
  bumps: "bumps",
};

export async function navigateRuns(
  plan: ShiftPlan,
  runs: number,
  flags: SharedFlags,
  log: Log | undefined,
): Promise<void> {
  const onOutcome = (outcome: ShiftOutcome): void =>
    log?.({ atMs: Math.round(1000 * outcome.seconds), kind: "result", ...outcome });
  const outcomes = await withProgress("Running", "shifts", (onProgress) =>
    repeatShift(plan, { runs, seed: flags.seed, signal: interruptSignal(), onOutcome, onProgress }),
  );
  const summary = summariseShifts(outcomes);
  if (flags.events !== STANDARD_OUTPUT)
    printResult(flags, { simulated: true, ...summary, outcomes }, describeShifts(summary, outcomes));
  const failed = outcomes.find(({ arrived }) => !arrived);
  if (failed)
    fail(
      `${summary.failedSeeds.length} of ${counted(runs, "shift")} failed. With --seed ${failed.seed}: ${failed.reason}`,
    );
}

function describeShifts(summary: ShiftSummary, outcomes: readonly ShiftOutcome[]): string {
  const { runs, completed } = summary;
  const spreads = MEASURES.flatMap((measure) => {
    const spread = summary[measure];
    return spread ? [`  ${TITLES[measure]}: ${describeSpread(spread)}`] : [];
  });
  const failed = outcomes.filter(({ arrived }) => !arrived);
  const touched = outcomes.filter((outcome) => outcome.touched);
  return [
    `Completed ${completed} of ${counted(runs, "shift")}.${completed > 0 ? " Over those:" : ""}`,
    ...spreads,
    ...seedsOf("seeds that failed", failed),
    ...seedsOf("seeds with robots that touched", touched),
  ].join("\n");
}
