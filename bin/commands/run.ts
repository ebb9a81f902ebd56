import type { Command } from "commander";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, slotOption } from "../options.js";
import { printResult } from "../output.js";

export function define(command: Command): void {
  command
    .description("start a slot's program afresh")
    .addOption(portOption())
    .addOption(slotOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc run --slot 2"))
    .action(run);
}

function run(flags: SharedFlags): Promise<void> {
  return withBrick({ ...flags, isHurried: true }, async (brick, signal) => {
    const slot = await brick.slots.startWhatever({ slot: flags.slot, signal });
    printResult(flags, { slot, running: true }, `Slot ${slot} is running.`);
  });
}
