import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { UserError } from "../common/user-error.js";
import { LinkError } from "../host/link/problems.js";
import type * as CompilerThread from "../host/node/builds/compiler-thread.js";
import { packageFile } from "../host/node/disk.js";
import type { Installation } from "./builds.js";
import { exitStatusOfFailure, isCancellation } from "./interrupt.js";
import { printJson } from "./output.js";
import { escapeControls, surviveClosedStreams, withEscapedConsole } from "./terminal.js";

type LoadCommand = () => Promise<{ define(command: Command): void }>;

/** Only the command that is asked for gets loaded. */
const COMMANDS: ReadonlyMap<string, LoadCommand> = new Map<string, LoadCommand>([
  ["init", () => import("./commands/init.js")],
  ["studio", () => import("./commands/studio.js")],
  ["build", () => import("./commands/build.js")],
  ["check", () => import("./commands/check.js")],
  ["disasm", () => import("./commands/disasm.js")],
  ["sim", () => import("./commands/sim.js")],
  ["replay", () => import("./commands/replay.js")],
  ["brick", () => import("./commands/brick.js")],
  ["doctor", () => import("./commands/doctor.js")],
  ["firmware", () => import("./commands/firmware.js")],
  ["download", () => import("./commands/download.js")],
  ["run", () => import("./commands/run.js")],
  ["stop", () => import("./commands/stop.js")],
  ["info", () => import("./commands/info.js")],
  ["watch", () => import("./commands/watch.js")],
  ["set", () => import("./commands/set.js")],
  ["datalog", () => import("./commands/datalog.js")],
  ["message", () => import("./commands/message.js")],
  ["clear", () => import("./commands/clear.js")],
  ["config", () => import("./commands/config.js")],
  ["raw", () => import("./commands/raw.js")],
  ["drive", () => import("./commands/drive.js")],
  ["calibrate", () => import("./commands/calibrate.js")],
  ["camera", () => import("./commands/camera.js")],
  ["plan", () => import("./commands/plan.js")],
  ["train", () => import("./commands/train.js")],
  ["navigate", () => import("./commands/navigate.js")],
  ["mazes", () => import("./commands/mazes.js")],
  ["field", () => import("./commands/field.js")],
]);

/** These talk to a brick or serve one, and take their builds from the cache. */
const CACHING_COMMANDS: readonly string[] = ["download", "watch", "set", "datalog", "calibrate", "navigate", "brick"];

surviveClosedStreams();

/** Runs a command line, and sets the exit status. */
export function main(args: readonly string[], installation?: Installation): Promise<void> {
  return withEscapedConsole(() => run(args, installation));
}

/** The thread runs from this bundle too, so that one code cache serves both. */
export function loadCompilerThread(): Promise<typeof CompilerThread> {
  return import("../host/node/builds/compiler-thread.js");
}

async function run(args: readonly string[], installation: Installation | undefined): Promise<void> {
  if (installation && CACHING_COMMANDS.includes(args[0])) (await import("./builds.js")).useBuildCache(installation);
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { readonly version: string };
  const rcxc = new Command("rcxc")
    .description("TypeScript for the LEGO RCX")
    .version(version)
    .showHelpAfterError("Add --help to see what the command takes.")
    .configureOutput({ outputError: (text, write) => write(escapeControls(text)) })
    .exitOverride();
  for (const [name, load] of COMMANDS)
    if (name === args[0] || !COMMANDS.has(args[0])) (await load()).define(rcxc.command(name));
  try {
    await rcxc.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError) || error.exitCode !== 0) await reportFailure(error, args);
  }
}

async function reportFailure(error: unknown, args: readonly string[]): Promise<void> {
  const message = messageOf(error);
  // Commander has printed its own.
  if (!(error instanceof CommanderError)) console.error(message);
  if (args.includes("--json")) {
    const trip = args[0] === "navigate" && (await import("./commands/navigate.js")).failedTrip(args, message, error);
    const { CompileFailure } = await import("../host/programs/load-program.js");
    const diagnostics = error instanceof CompileFailure ? error.diagnostics : undefined;
    const problem = error instanceof LinkError ? error.problem : undefined;
    printJson({ ...trip, error: message, problem, diagnostics });
  }
  process.exitCode = exitStatusOfFailure();
}

function messageOf(error: unknown): string {
  if (error instanceof UserError || error instanceof CommanderError) return error.message;
  if (isCancellation(error)) return "Cancelled.";
  return `rcxc has a fault, so please report this: ${error instanceof Error ? error.stack : error}`;
}
