// `rcxc sim` for a whole world: once, or over many seeds.

import { counted } from "../common/counted.js";
import { UserError } from "../common/user-error.js";
import { type Outcome, repeatWorld } from "../host/node/workers/repeat.js";
import { type LoadedWorld, type LoadOptions, loadWorld, withFirstProgram } from "../host/programs/load-world.js";
import { type Spread, type Summary, summarise } from "../host/sim/runs/summary.js";
import { type RunOptions, type RunResult, runWorld } from "../host/sim/runs/world-run.js";
import { type EventFlags, STANDARD_OUTPUT, withEventLog } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import { printResult, warnIfNotDebug } from "./output.js";
import { withProgress } from "./progress.js";
import { type WorldFlags, worldOf } from "./world-flags.js";

const LISTED_ROBOTS = 20;
const LISTED_SEEDS = 10;

export interface SimWorldFlags extends WorldFlags, EventFlags, LoadOptions, RunOptions {
  readonly runs?: number;
}

export const isWorldFile = (file: string): boolean => /\.(ya?ml|json|map)$/i.test(file);

/** The file is a world, or else a program for the first robot of the world that the flags describe. */
export async function loadSimulated(file: string, flags: SimWorldFlags): Promise<LoadedWorld> {
  if (isWorldFile(file) && flags.world !== undefined)
    throw new UserError(`${file} is a world already. Leave out --world, or name a program.`);
  const worldFile = isWorldFile(file) ? file : flags.world;
  const given = await worldOf({ ...flags, world: worldFile });
  if (!given) throw new UserError("This needs a world. Name a world file, or add --world or --grid.");
  const world = isWorldFile(file) ? given : withFirstProgram(given, file);
  if (!world.robots?.some(({ program, controller }) => (program ?? controller) !== undefined))
    throw new UserError(`No robot in ${file} has anything to run. Give one a program or a controller.`);
  if (worldFile === undefined) return loadWorld(world, flags);
  return (await import("../host/world/world-file.js")).namingLines(worldFile, () => loadWorld(world, flags));
}

export async function simWorld(file: string, flags: SimWorldFlags): Promise<void> {
  const loaded = await loadSimulated(file, flags);
  for (const program of loaded.programs.values()) warnIfNotDebug(program);
  const { runs, seed, seconds } = flags;
  const inputs = [file, flags.world, ...loaded.programs.keys(), ...loaded.controllers.keys()];
  await withEventLog(flags, { command: "sim", simulated: true }, inputs, async (log) => {
    const onOutcome = (outcome: Outcome): void =>
      log({ atMs: Math.round(outcome.seconds * 1000), kind: "result", ...outcome });
    const outcomes: readonly (RunResult | Outcome)[] =
      runs === undefined
        ? [runWorld(loaded, { seed, seconds })]
        : await withProgress(
            "Running",
            (show) =>
              repeatWorld(loaded, {
                runs,
                seed,
                seconds,
                signal: interruptSignal(),
                onOutcome,
                onProgress: (sentBytes) => show({ sentBytes, totalBytes: runs }),
              }),
            "runs",
          );
    const [first] = outcomes;
    if (runs === undefined) onOutcome(first);
    const hasFinish = loaded.world.finish !== undefined;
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

function describeRun({ finished, seconds, collisions, robots }: RunResult, hasFinish: boolean): string {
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
  return [`${ending} ${seconds} s, with ${counted(collisions, "collision")}.`, ...lines].join("\n");
}

function describeRuns(summary: Summary, outcomes: readonly Outcome[], hasFinish: boolean): string {
  const { runs, finished, withoutCollision, seconds, collisions } = summary;
  const spread = ({ mean, deviation, least, most }: Spread): string =>
    `mean ${mean.toFixed(2)}, standard deviation ${deviation.toFixed(2)}, from ${least} to ${most}`;
  const seedsOf = (title: string, some: readonly Outcome[]): string[] => {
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
