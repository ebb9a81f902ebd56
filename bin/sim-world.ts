// `rcxc sim` for a whole world: once, or over many seeds.

import { counted } from "../common/counted.js";
import { UserError } from "../common/user-error.js";
import { nodeRuntime } from "../host/node/controller-runtime.js";
import { disk } from "../host/node/disk.js";
import { repeatWorld } from "../host/node/workers/repeat.js";
import type { Build, LoadOptions, Project } from "../host/programs/load-build.js";
import { Simulator } from "../host/setup/simulator.js";
import type { ConsoleLine } from "../host/sim/brick/console-tap.js";
import type { RunOptions, RunOutcome, RunResult } from "../host/sim/runs/run.js";
import { type Spread, type Summary, summarise } from "../host/sim/runs/summary.js";
import { type Lot, parseLot, withFirstProgram } from "../host/world/lot.js";
import type { World } from "../host/world/schema/world.js";
import { STANDARD_OUTPUT, withEventLog } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import { printResult } from "./output.js";
import { withProgress } from "./progress.js";
import { type WorldFlags, worldOf } from "./world-flags.js";

const LISTED_ROBOTS = 20;
const LISTED_SEEDS = 10;

export interface SimFlags extends WorldFlags, RunOptions {
  readonly runs?: number;
}

export const isWorldFile = (file: string): boolean => /\.(ya?ml|json|map)$/i.test(file);

/** What the argument and the flags name. With no world, the program runs on a bench. */
export interface SimSource {
  readonly program?: string;
  readonly lotFile?: string;
  readonly world?: World;
}

/** The file is a world, or else a program for the first robot of the world that the flags describe. */
export async function sourceOf(file: string, flags: SimFlags): Promise<SimSource> {
  if (!isWorldFile(file)) return { program: file, lotFile: flags.world, world: await worldOf(flags) };
  if (flags.world !== undefined)
    throw new UserError(`${file} is a world already. Leave out --world, or name a program.`);
  const world = await worldOf({ ...flags, world: file });
  if (world?.robots?.some(({ program, controller }) => (program ?? controller) !== undefined))
    return { lotFile: file, world };
  throw new UserError(`No robot in ${file} has anything to run. Give one a program or a controller.`);
}

/** A mistake in the lot file that `load` finds is given its line. */
export async function withProject<Result>(
  { program, lotFile, world }: SimSource,
  { target, debug }: LoadOptions,
  load: (project: Project) => Promise<Result>,
): Promise<Result> {
  const parseAndLoad = (): Promise<Result> => {
    const lot = world && parseLot(withFirstProgram(world, program));
    return load({ file: program, lot, target, debug });
  };
  if (lotFile === undefined) return parseAndLoad();
  return (await import("../host/world/world-file.js")).withLineNumbers(disk, lotFile, parseAndLoad);
}

export async function simWorld(file: string, lot: Lot, build: Build, flags: SimFlags): Promise<void> {
  const { runs, seed, seconds } = flags;
  const inputs = [file, flags.world, ...build.listings.keys()];
  await withEventLog(flags, { command: "sim", simulated: true }, inputs, async (log) => {
    const onOutcome = (outcome: RunOutcome): void =>
      log({ atMs: Math.round(outcome.seconds * 1000), kind: "result", ...outcome });
    const outcomes: readonly (RunResult | RunOutcome)[] =
      runs === undefined
        ? [new Simulator({ ...build, lot, seed, runtime: nodeRuntime }).run.complete(seconds)]
        : await withProgress("Running", "runs", (onProgress) =>
            repeatWorld(lot, build, { runs, seed, seconds, signal: interruptSignal(), onOutcome, onProgress }),
          );
    const [first] = outcomes;
    if ("robots" in first) for (const line of linesOf(first)) log({ kind: "console", ...line });
    if (runs === undefined) onOutcome(first);
    const hasFinish = lot.layout.finish !== undefined;
    if (flags.events !== STANDARD_OUTPUT) {
      const summary = summarise(outcomes);
      if ("robots" in first) printResult(flags, first, describeRun(first, hasFinish));
      else printResult(flags, { ...summary, outcomes }, describeRuns(summary, outcomes, hasFinish));
    }
    const warned = outcomes.find(({ warnings }) => warnings.length > 0);
    for (const warning of warned?.warnings ?? [])
      console.error(`warning: ${runs === undefined ? "" : `with seed ${warned?.seed}, `}${warning}`);
  });
}

/** What all the robots have printed, in the order of time. They count from 1. */
function linesOf({ robots }: RunResult): (ConsoleLine & { readonly robot: number })[] {
  return robots
    .flatMap((it, index) => it.console?.map((line) => ({ ...line, robot: index + 1 })) ?? [])
    .sort((a, b) => a.atMs - b.atMs);
}

function describeRun(result: RunResult, hasFinish: boolean): string {
  const { finished, seconds, collisions, robots } = result;
  const printed = linesOf(result).map(({ atMs, robot, text }) => {
    const start = `${String(atMs).padStart(7)} ms  robot ${robot} prints `;
    return start + text.replaceAll("\n", `\n${" ".repeat(start.length)}`);
  });
  const ending = finished ? "Finished after" : hasFinish ? "Not finished after" : "Ran for";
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
  return [...printed, `${ending} ${seconds} s, with ${counted(collisions, "collision")}.`, ...lines].join("\n");
}

function describeRuns(summary: Summary, outcomes: readonly RunOutcome[], hasFinish: boolean): string {
  const { runs, finished, withoutCollision, seconds, collisions } = summary;
  const spread = ({ mean, deviation, least, most }: Spread): string =>
    `mean ${mean.toFixed(2)}, standard deviation ${deviation.toFixed(2)}, from ${least} to ${most}`;
  const seedsOf = (title: string, some: readonly RunOutcome[]): string[] => {
    const seeds = some.slice(0, LISTED_SEEDS).map(({ seed }) => seed);
    return some.length > 0 ? [`  ${title}: ${seeds.join(", ")}${some.length > seeds.length ? " and more" : ""}`] : [];
  };
  const isEndless = !hasFinish && finished === 0;
  return [
    isEndless
      ? `${counted(runs, "run")} of ${outcomes[0].seconds} s, in a world with no finish. ${withoutCollision} had no collision.`
      : `${finished} of ${counted(runs, "run")} finished, and ${withoutCollision} had no collision.`,
    ...(seconds ? [`  seconds to finish: ${spread(seconds)}`] : []),
    `  collisions: ${spread(collisions)}`,
    ...seedsOf("seeds that did not finish", isEndless ? [] : outcomes.filter((outcome) => !outcome.finished)),
    ...seedsOf(
      "seeds with a collision",
      outcomes.filter((outcome) => outcome.collisions > 0),
    ),
  ].join("\n");
}
