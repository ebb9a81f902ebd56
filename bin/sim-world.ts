// `rcxc sim` for a whole world: once, or over many seeds.

import { counted } from "../common/counted.js";
import { UserError } from "../common/user-error.js";
import { repeatWorld } from "../host/node/workers/repeat.js";
import type { Build } from "../host/programs/load-build.js";
import { hasCode, type SimSource } from "../host/programs/load-source.js";
import type { ConsoleLine } from "../host/sim/brick/console-tap.js";
import type { Log } from "../host/sim/records/log-lines.js";
import type { Cue } from "../host/sim/runs/cues.js";
import { describeEnding } from "../host/sim/runs/events.js";
import type { RunOptions, RunOutcome, RunResult } from "../host/sim/runs/run.js";
import { type Summary, summarise } from "../host/sim/runs/summary.js";
import { playRun } from "../host/sim/runs/timeline.js";
import type { Lot } from "../host/world/lot.js";
import { STANDARD_OUTPUT } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import { fail, printResult } from "./output.js";
import { withProgress } from "./progress.js";
import { describeSpread, seedsOf } from "./runs-text.js";
import { conclude, recorded, type SimJob } from "./sim-job.js";
import { type WorldFlags, worldOf } from "./world-flags.js";

const LISTED_ROBOTS = 20;

export interface SimFlags extends WorldFlags, RunOptions {
  readonly runs?: number;
}

export const isWorldFile = (file: string): boolean => /\.(ya?ml|json|map)$/i.test(file);

/** The file is a world, or else a program for the first robot of the world that the flags describe. */
export async function sourceOf(file: string, flags: SimFlags): Promise<SimSource> {
  if (!isWorldFile(file)) return { program: file, lotFile: flags.world, world: await worldOf(flags) };
  if (flags.world !== undefined)
    throw new UserError(`${file} is a world already. Leave out --world, or name a program.`);
  const world = await worldOf({ ...flags, world: file });
  const isFleet = (world?.robots?.filter(({ start }) => start !== undefined).length ?? 0) > 1;
  // The dashboard gives a fleet's robots the AGV, and guides them.
  if (world && (hasCode(world) || (isFleet && flags.ui))) return { lotFile: file, world };
  throw new UserError(
    `No robot in ${file} has anything to run. Give one a program or a controller, or use rcxc navigate.`,
  );
}

const resultLine = (outcome: RunOutcome): { atMs: number; kind: string } => ({
  atMs: Math.round(outcome.seconds * 1000),
  kind: "result",
  ...outcome,
});

export function simWorld(job: SimJob, flags: SimFlags): void {
  const { run, cues, durationMs, files, log } = job;
  recorded(job, (onEvent) => playRun(run, durationMs, cues, { stopsEarly: true, onEvent }));
  const result = run.result();
  log?.(resultLine(result));
  if (flags.events !== STANDARD_OUTPUT) printResult(flags, result, describeRun(result));
  for (const warning of result.warnings) console.error(`warning: ${warning}`);
  conclude(files, result);
}

export async function simRuns(
  lot: Lot,
  build: Build,
  flags: SimFlags & { readonly runs: number },
  cues: readonly Cue[],
  log: Log | undefined,
): Promise<void> {
  const { runs, seed, seconds } = flags;
  const onOutcome = (outcome: RunOutcome): void => log?.(resultLine(outcome));
  const outcomes = await withProgress("Running", "runs", (onProgress) =>
    repeatWorld(lot, build, { runs, seed, seconds, signal: interruptSignal(), onOutcome, onProgress }, cues),
  );
  const hasFinish = lot.layout.finish !== undefined;
  const summary = summarise(outcomes);
  if (flags.events !== STANDARD_OUTPUT)
    printResult(flags, { ...summary, outcomes }, describeRuns(summary, outcomes, hasFinish));
  const warned = outcomes.find(({ warnings }) => warnings.length > 0);
  for (const warning of warned?.warnings ?? []) console.error(`warning: with seed ${warned?.seed}, ${warning}`);
  const failed = outcomes.find(({ finished }) => !finished);
  if (hasFinish && failed)
    fail(
      `${runs - summary.finished} of ${counted(runs, "run")} did not finish. With --seed ${failed.seed}: ${failed.reason}`,
    );
}

/** What all the robots have printed, in the order of time. They count from 1. */
function linesOf({ robots }: RunResult): (ConsoleLine & { readonly robot: number })[] {
  return robots
    .flatMap((it, index) => it.console?.map((line) => ({ ...line, robot: index + 1 })) ?? [])
    .sort((a, b) => a.atMs - b.atMs);
}

function describeRun(result: RunResult): string {
  const { robots } = result;
  const printed = linesOf(result).map(({ atMs, robot, text }) => {
    const start = `${String(atMs).padStart(7)} ms  robot ${robot} prints `;
    return start + text.replaceAll("\n", `\n${" ".repeat(start.length)}`);
  });
  const lines = robots
    .slice(0, LISTED_ROBOTS)
    .map(({ x, y, degrees, shared, datalog, ...robot }, index) =>
      [
        `  robot ${index + 1} at ${Math.round(x)}, ${Math.round(y)}, heading ${Math.round(degrees) % 360}`,
        ...(robot.collisions > 0 ? [counted(robot.collisions, "collision")] : []),
        ...Object.entries(shared).map(([name, value]) => `${name} = ${value}`),
        ...(datalog.length > 0 ? [`datalog: ${datalog.join(", ")}`] : []),
      ].join("; "),
    );
  if (robots.length > LISTED_ROBOTS) lines.push(`  and ${robots.length - LISTED_ROBOTS} more, which --json lists`);
  return [...printed, describeEnding(result), ...lines].join("\n");
}

function describeRuns(summary: Summary, outcomes: readonly RunOutcome[], hasFinish: boolean): string {
  const { runs, finished, withoutCollision, seconds, collisions } = summary;
  const isEndless = !hasFinish && finished === 0;
  return [
    isEndless
      ? `${counted(runs, "run")} of ${outcomes[0].seconds} s, in a world with no finish. ${withoutCollision} had no collision.`
      : `${finished} of ${counted(runs, "run")} finished, and ${withoutCollision} had no collision.`,
    ...(seconds ? [`  seconds to finish: ${describeSpread(seconds)}`] : []),
    `  collisions: ${describeSpread(collisions)}`,
    ...seedsOf("seeds that did not finish", isEndless ? [] : outcomes.filter((outcome) => !outcome.finished)),
    ...seedsOf(
      "seeds with a collision",
      outcomes.filter((outcome) => outcome.collisions > 0),
    ),
  ].join("\n");
}
