import type { Command } from "commander";
import { stopAndBrake } from "../../host/link/stop.js";
import { withLink } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printResult } from "../output.js";

/** Someone is watching, and can reach for the switch. */
const PATIENCE_MS = 5000;

export function define(command: Command): void {
  command
    .description("stop the program of every brick in view, and brake its motors")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc stop --port /dev/ttyUSB0"))
    .action(async (flags: SharedFlags) => {
      await withLink(flags, (link) => stopAndBrake(link, { timeoutMs: PATIENCE_MS }));
      printResult(flags, { running: false }, "The brick has stopped, and its motors are braked.");
    });
}
