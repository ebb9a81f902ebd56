import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { UserError } from "../common/user-error.js";
import { LinkError } from "../host/link/problems.js";
import { packageFile } from "../host/node/disk.js";
import { CompileFailure } from "../host/programs/load-program.js";
import { exitStatusOfFailure, isCancellation } from "./interrupt.js";
import { printJson } from "./output.js";
import { escapeControls, surviveClosedStreams, withEscapedConsole } from "./terminal.js";

/** Only the command that is asked for gets loaded. */
const COMMANDS: ReadonlyMap<string, (rcxc: Command) => Promise<void>> = new Map([
  ["init", async (rcxc) => (await import("./commands/init.js")).addInit(rcxc)],
  ["build", async (rcxc) => (await import("./commands/build.js")).addBuild(rcxc)],
  ["disasm", async (rcxc) => (await import("./commands/disasm.js")).addDisasm(rcxc)],
  ["sim", async (rcxc) => (await import("./commands/sim.js")).addSim(rcxc)],
  ["brick", async (rcxc) => (await import("./commands/brick.js")).addBrick(rcxc)],
  ["doctor", async (rcxc) => (await import("./commands/doctor.js")).addDoctor(rcxc)],
  ["firmware", async (rcxc) => (await import("./commands/firmware.js")).addFirmware(rcxc)],
  ["download", async (rcxc) => (await import("./commands/download.js")).addDownload(rcxc)],
  ["run", async (rcxc) => (await import("./commands/run.js")).addRun(rcxc)],
  ["stop", async (rcxc) => (await import("./commands/stop.js")).addStop(rcxc)],
  ["info", async (rcxc) => (await import("./commands/info.js")).addInfo(rcxc)],
  ["watch", async (rcxc) => (await import("./commands/watch.js")).addWatch(rcxc)],
  ["set", async (rcxc) => (await import("./commands/set.js")).addSet(rcxc)],
  ["datalog", async (rcxc) => (await import("./commands/datalog.js")).addDatalog(rcxc)],
  ["message", async (rcxc) => (await import("./commands/message.js")).addMessage(rcxc)],
  ["clear", async (rcxc) => (await import("./commands/clear.js")).addClear(rcxc)],
  ["config", async (rcxc) => (await import("./commands/config.js")).addConfig(rcxc)],
  ["raw", async (rcxc) => (await import("./commands/raw.js")).addRaw(rcxc)],
  ["drive", async (rcxc) => (await import("./commands/drive.js")).addDrive(rcxc)],
  ["calibrate", async (rcxc) => (await import("./commands/calibrate.js")).addCalibrate(rcxc)],
  ["camera", async (rcxc) => (await import("./commands/camera.js")).addCamera(rcxc)],
  ["plan", async (rcxc) => (await import("./commands/plan.js")).addPlan(rcxc)],
  ["train", async (rcxc) => (await import("./commands/train.js")).addTrain(rcxc)],
  ["navigate", async (rcxc) => (await import("./commands/navigate.js")).addNavigate(rcxc)],
  ["mazes", async (rcxc) => (await import("./commands/mazes.js")).addMazes(rcxc)],
  ["field", async (rcxc) => (await import("./commands/field.js")).addField(rcxc)],
]);

surviveClosedStreams();

/** Runs a command line, and sets the exit status. */
export function main(args: readonly string[]): Promise<void> {
  return withEscapedConsole(() => run(args));
}

async function run(args: readonly string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { readonly version: string };
  const rcxc = new Command("rcxc")
    .description("TypeScript for the LEGO RCX")
    .version(version)
    .showHelpAfterError("Add --help to see what the command takes.")
    .configureOutput({ outputError: (text, write) => write(escapeControls(text)) })
    .exitOverride();
  const asked = COMMANDS.get(args[0]);
  for (const add of asked ? [asked] : COMMANDS.values()) await add(rcxc);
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
    const trip = args[0] === "navigate" && (await import("./commands/navigate.js")).failedTrip(args, message);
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
