import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { packageFile } from "../compiler/paths.js";
import { UserError } from "../compiler/user-error.js";
import { addBrick } from "./commands/brick.js";
import { addBuild } from "./commands/build.js";
import { addDownload } from "./commands/download.js";
import { addNavigate, failedTrip } from "./commands/navigate.js";
import { addSim } from "./commands/sim.js";
import { exitStatusOfFailure } from "./interrupt.js";
import { CompileFailure } from "./load-program.js";
import { printJson } from "./output.js";

const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { readonly version: string };
const rcxc = new Command("rcxc")
  .description("TypeScript for the LEGO RCX")
  .version(version)
  .showHelpAfterError("Add --help to see what the command takes.")
  .exitOverride();
for (const add of [addBuild, addDownload, addSim, addBrick, addNavigate]) add(rcxc);

// A reader that goes away, such as `head`, must not end the process while a robot is driving.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

function messageOf(error: unknown): string {
  if (error instanceof UserError || error instanceof CommanderError) return error.message;
  if (error instanceof Error && error.name === "AbortError") return "Cancelled.";
  return `rcxc has a fault, so please report this: ${error instanceof Error ? error.stack : error}`;
}

try {
  await rcxc.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError) || error.exitCode !== 0) {
    const message = messageOf(error);
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) console.error(message);
    const args = process.argv.slice(2);
    const diagnostics = error instanceof CompileFailure ? error.diagnostics : undefined;
    if (args.includes("--json"))
      printJson({ ...(args[0] === "navigate" && failedTrip(args, message)), error: message, diagnostics });
    process.exitCode = exitStatusOfFailure();
  }
}
