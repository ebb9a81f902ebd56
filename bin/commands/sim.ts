import { type Command, InvalidArgumentError } from "commander";
import { UserError } from "../../common/user-error.js";
import { nodeRuntime } from "../../host/node/controller-runtime.js";
import { disk } from "../../host/node/disk.js";
import { MAX_RUNS } from "../../host/node/workers/repeat.js";
import { loadBuild } from "../../host/programs/load-build.js";
import { withProject } from "../../host/programs/load-source.js";
import { checkInputLevel, Simulator } from "../../host/setup/simulator.js";
import { loggedWorld } from "../../host/sim/records/log-lines.js";
import type { Cue } from "../../host/sim/runs/cues.js";
import { describeEnding, describeRunEvent } from "../../host/sim/runs/events.js";
import { recordTimeline, type Timeline } from "../../host/sim/runs/timeline.js";
import { withFirstProgram } from "../../host/world/lot.js";
import { MAX_RUN_SECONDS } from "../../host/world/schema/layout.js";
import { STANDARD_OUTPUT, withEventLog } from "../event-log.js";
import { addReportFlags, debugOption, example, repeated, targetOption, wholeNumber } from "../options.js";
import { printJson, warnIfNotDebug } from "../output.js";
import { checkRunFiles, RunFiles } from "../run-files.js";
import { conclude, recorded, type SimJob } from "../sim-job.js";
import { isWorldFile, type SimFlags, simRuns, simWorld, sourceOf } from "../sim-world.js";
import { addWorldFlags, describesLot } from "../world-flags.js";

interface Flags extends SimFlags {
  readonly raw?: string;
  readonly at?: readonly string[];
}

/** The later lines of one text stand under its first, so that none can pass for an event. */
const CONTINUATION = " ".repeat("1234567 ms  prints ".length);
const MAX_MESSAGE = 255;

export function define(command: Command): void {
  command
    .description("run a program on the virtual brick, or all the robots of a world, and print what they did")
    .argument("<file>", "a .ts program, an .rcx image or a .yaml world")
    .addOption(targetOption())
    .addOption(debugOption());
  addWorldFlags(command)
    .option("--seconds <n>", "how long to run, in virtual time (default: the world's, or 10)", parseSeconds)
    .option("--runs <n>", "repeat a world with that many seeds, on every core, and sum up", wholeNumber(1, MAX_RUNS))
    .option("--raw <A,B,C>", "on the bench, the three inputs' raw levels (default: 1023 each)")
    .option(
      "--at <MS:WHAT=N>",
      "at that time a message is heard, or on the bench an input changes (repeatable)",
      repeated,
    );
  addReportFlags(command)
    .addHelpText(
      "after",
      example(
        "rcxc sim bumper.ts --seconds 2 --at 300:2=50 --at 500:message=7\n  rcxc sim world.yaml --picture run.svg\n  rcxc sim world.yaml --runs 100",
      ),
    )
    .action(sim);
}

async function sim(file: string, flags: Flags): Promise<void> {
  const isWhole = isWorldFile(file) || flags.runs !== undefined;
  const inLot = isWorldFile(file) || describesLot(flags);
  const cues = (flags.at ?? []).map(parseCue);
  if (inLot && (flags.raw !== undefined || cues.some((cue) => "input" in cue)))
    throw new UserError(
      "In a world the robot's sensors drive the inputs. Leave out --raw and --at MS:INPUT=RAW, or the world's flags.",
    );
  const levels = flags.raw === undefined ? [] : parseLevels(flags.raw);
  if (flags.ui && (flags.runs !== undefined || flags.seconds !== undefined))
    throw new UserError("With --ui, one run goes on until Ctrl-C. Leave out --runs and --seconds.");
  if (isWhole && !inLot) throw new UserError("This needs a world. Name a world file, or add --world or --grid.");
  checkRunFiles(flags);
  const source = await sourceOf(file, flags);
  const { seed = 1, runs } = flags;
  const world = source.world && loggedWorld(withFirstProgram(source.world, source.program));
  const header = { command: "sim", simulated: true, seed, runs, world };
  if (flags.ui) {
    const { simInDashboard } = await import("../dashboard.js");
    return withEventLog(flags, header, [file, flags.world], (log) =>
      simInDashboard(source, flags, { levels, cues }, log),
    );
  }
  const build = await withProject(disk, source, flags, (project) => loadBuild(disk, project));
  for (const program of build.programs.values()) warnIfNotDebug(program);
  const { lot } = build.project;
  if (lot && cues.length > 0 && build.programs.size === 0)
    throw new UserError("Only a brick hears a message, and every robot here has a host controller. Leave out --at.");
  const inputs = [file, flags.world, ...build.listings.keys()];
  const files = new RunFiles(flags, inputs, lot, seed);
  return withEventLog(flags, header, inputs, async (log) => {
    if (lot && runs !== undefined) return simRuns(lot, build, { ...flags, runs }, cues, log);
    const { run } = new Simulator({ ...build, lot, seed, levels, runtime: nodeRuntime });
    const job = { run, lot, cues, files, log, durationMs: 1000 * (flags.seconds ?? run.seconds) };
    return isWhole ? simWorld(job, flags) : simProgram(job, flags);
  });
}

function simProgram(job: SimJob, flags: Flags): void {
  const { run, lot, cues, durationMs, files, log } = job;
  const hasFinish = lot?.layout.finish !== undefined;
  const timeline = recorded(job, (onEvent) =>
    recordTimeline(run, durationMs, cues, { stopsEarly: hasFinish, onEvent }),
  );
  const { robots: _, warnings: __, ...outcome } = run.result();
  const result = { ...timeline, ...(hasFinish && outcome) };
  const seconds = hasFinish ? run.engine.nowMs / 1000 : durationMs / 1000;
  log?.({ atMs: run.engine.nowMs, kind: "result", ...result, events: undefined });
  if (flags.json) printJson(result);
  else if (flags.events !== STANDARD_OUTPUT) {
    if (lot && lot.robots.length > 1) console.log(`The program runs on robot 1 of ${lot.robots.length}.`);
    printTimeline(timeline, seconds);
    if (hasFinish) console.log(describeEnding(outcome));
  }
  for (const warning of timeline.warnings) console.error(`warning: ${warning}`);
  conclude(files, hasFinish ? outcome : { ...outcome, finished: false, seconds });
}

function parseSeconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_RUN_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Use a number above 0, up to ${MAX_RUN_SECONDS}.`);
}

function parseLevels(text: string): number[] {
  if (!/^\s*\d+\s*(,\s*\d+\s*){2}$/.test(text))
    throw new UserError(`"${text}" is not three raw levels. Write them as in --raw 720,1023,820.`);
  const levels = text.split(",").map(Number);
  for (const [index, raw] of levels.entries()) checkInputLevel(index + 1, raw);
  return levels;
}

function parseCue(text: string): Cue {
  const [, time, subject, value] = /^\s*(\d+)\s*:\s*(\d+|message)\s*=\s*(\d+)\s*$/.exec(text) ?? [];
  if (time === undefined)
    throw new UserError(
      `"${text}" is not a change of an input or a message. Write --at 300:2=50 or --at 300:message=7.`,
    );
  const atMs = Number(time);
  if (subject !== "message") {
    checkInputLevel(Number(subject), Number(value));
    return { atMs, input: Number(subject), raw: Number(value) };
  }
  const message = Number(value);
  if (message >= 1 && message <= MAX_MESSAGE) return { atMs, message };
  throw new UserError(`A message cannot be ${value}. Use 1 to ${MAX_MESSAGE}.`);
}

function printTimeline({ events, outputs, shared, datalog }: Timeline, seconds: number): void {
  const lines = events.map(
    (event) => `${String(event.atMs).padStart(7)} ms  ${describeRunEvent(event).replaceAll("\n", `\n${CONTINUATION}`)}`,
  );
  lines.push(`After ${seconds} s: A ${outputs[0]}, B ${outputs[1]}, C ${outputs[2]}`);
  for (const [name, value] of Object.entries(shared)) lines.push(`  ${name} = ${value}`);
  if (datalog.length > 0) lines.push(`  datalog: ${datalog.join(", ")}`);
  console.log(lines.join("\n"));
}
