import { type Command, InvalidArgumentError } from "commander";
import { unreachable } from "../../common/unreachable.js";
import { UserError } from "../../common/user-error.js";
import { nodeRuntime } from "../../host/node/controller-runtime.js";
import { disk } from "../../host/node/disk.js";
import { MAX_RUNS } from "../../host/node/workers/repeat.js";
import { loadBuild } from "../../host/programs/load-build.js";
import { checkInputLevel, Simulator } from "../../host/setup/simulator.js";
import { type InputChange, recordTimeline, type Timeline, type TimelineEvent } from "../../host/sim/runs/timeline.js";
import { MAX_RUN_SECONDS } from "../../host/world/schema/layout.js";
import { Sound } from "../../robot/index.js";
import { type Log, STANDARD_OUTPUT, withEventLog } from "../event-log.js";
import { addReportFlags, debugOption, example, repeated, targetOption, wholeNumber } from "../options.js";
import { printJson, warnIfNotDebug } from "../output.js";
import { isWorldFile, type SimFlags, simWorld, sourceOf, withProject } from "../sim-world.js";
import { addWorldFlags, describesLot } from "../world-flags.js";

interface Flags extends SimFlags {
  readonly raw?: string;
  readonly at?: readonly string[];
}

/** The later lines of one text stand under its first, so that none can pass for an event. */
const CONTINUATION = " ".repeat("1234567 ms  prints ".length);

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
    .option("--at <MS:INPUT=RAW>", "on the bench, change an input at that time (repeatable)", repeated);
  addReportFlags(command)
    .addHelpText(
      "after",
      example("rcxc sim bumper.ts --seconds 2 --at 300:2=50 --at 500:2=1023\n  rcxc sim world.yaml --runs 100"),
    )
    .action(sim);
}

async function sim(file: string, flags: Flags): Promise<void> {
  const isWhole = isWorldFile(file) || flags.runs !== undefined;
  const inLot = isWorldFile(file) || describesLot(flags);
  if (inLot && (flags.raw !== undefined || flags.at)) {
    throw new UserError("In a lot the robot's sensors drive the inputs. Leave out --raw and --at, or the lot's flags.");
  }
  const levels = flags.raw === undefined ? [] : parseLevels(flags.raw);
  const changes = (flags.at ?? []).map(parseChange);
  if (flags.ui && (flags.runs !== undefined || flags.seconds !== undefined))
    throw new UserError("With --ui, one run goes on until Ctrl-C. Leave out --runs and --seconds.");
  if (isWhole && !inLot) throw new UserError("This needs a world. Name a world file, or add --world or --grid.");
  const logging = <Result>(job: (log: Log) => Promise<Result>): Promise<Result> =>
    withEventLog(flags, { command: "sim", simulated: true }, [file, flags.world], job);
  if (flags.ui) {
    const { simInDashboard } = await import("../dashboard.js");
    return logging(async (onEvent) => simInDashboard(await sourceOf(file, flags), flags, { levels, changes, onEvent }));
  }
  const build = await withProject(await sourceOf(file, flags), flags, (project) => loadBuild(disk, project));
  for (const program of build.programs.values()) warnIfNotDebug(program);
  const { lot } = build.project;
  if (isWhole && lot) return simWorld(file, lot, build, flags);

  const { engine, run } = new Simulator({ ...build, lot, seed: flags.seed, levels, runtime: nodeRuntime });
  const { seconds = run.seconds } = flags;
  const timeline = await logging(async (log) => {
    const recorded = recordTimeline(run, seconds * 1000, changes);
    const { events, ...result } = recorded;
    for (const event of events) log(event);
    log({ atMs: engine.nowMs, kind: "result", ...result });
    return recorded;
  });
  if (flags.json) printJson(timeline);
  else if (flags.events !== STANDARD_OUTPUT) printTimeline(timeline, seconds);
  for (const warning of timeline.warnings) console.error(`warning: ${warning}`);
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

function parseChange(text: string): InputChange {
  const match = /^\s*(\d+)\s*:\s*(\d+)\s*=\s*(\d+)\s*$/.exec(text);
  if (!match) throw new UserError(`"${text}" is not a change of an input. Write MS:INPUT=RAW, as in --at 300:2=50.`);
  const [atMs, input, raw] = match.slice(1).map(Number);
  checkInputLevel(input, raw);
  return { atMs, input, raw };
}

function printTimeline({ events, outputs, shared, datalog }: Timeline, seconds: number): void {
  const lines = events.map((event) => `${String(event.atMs).padStart(7)} ms  ${describe(event)}`);
  lines.push(`After ${seconds} s: A ${outputs[0]}, B ${outputs[1]}, C ${outputs[2]}`);
  for (const [name, value] of Object.entries(shared)) lines.push(`  ${name} = ${value}`);
  if (datalog.length > 0) lines.push(`  datalog: ${datalog.join(", ")}`);
  console.log(lines.join("\n"));
}

function describe(event: TimelineEvent): string {
  switch (event.kind) {
    case "output":
      return `motor ${event.output} ${event.state}`;
    case "sound":
      return `sound ${Sound[event.sound]}`;
    case "tone":
      return `tone ${event.hz} Hz for ${event.ms} ms`;
    case "message":
      return `sends message ${event.message}`;
    case "log":
      return `logs ${event.value}`;
    case "console":
      return `prints ${event.text.replaceAll("\n", `\n${CONTINUATION}`)}`;
    case "display":
      return `display shows ${(event.value / 10 ** event.decimals).toFixed(event.decimals)}`;
    case "view":
      return `display follows ${describeView(event.view)}`;
    case "range":
      return `infrared range ${event.range}`;
    case "powerOff":
      return "the brick switches off";
    case "input":
      return `input ${event.input} becomes ${event.raw}`;
    case "shared":
      return `${event.name} = ${event.value}`;
    case "end":
      return "the program ends";
    default:
      return unreachable(event);
  }
}

function describeView(view: string | number): string {
  if (view === "watch") return "the watch";
  return typeof view === "number" ? `input ${view}` : `output ${view}`;
}
