import { type Command, Option } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { INFRARED_RANGES } from "../../compiler/bytecode/settings.js";
import { clockText, requestsFor, type Settings } from "../../host/link/settings.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printResult } from "../output.js";

interface Flags extends SharedFlags, Pick<Settings, "clock" | "range"> {
  readonly idle?: number;
}

export function define(command: Command): void {
  command
    .description("set the brick's clock, idle time or infrared range")
    .option("--clock <HH:MM|now>", "the time of day")
    .option("--idle <minutes>", "how long it stays on when left alone; 0 is for ever", wholeNumber(0, 255))
    .addOption(new Option("--range <range>", "how far its infrared carries").choices(INFRARED_RANGES))
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc config --clock now --idle 30 --range long"))
    .action(config);
}

async function config(flags: Flags): Promise<void> {
  const { idle, range } = flags;
  const now = new Date();
  const clock = flags.clock?.toLowerCase() === "now" ? clockText(now.getHours() * 60 + now.getMinutes()) : flags.clock;
  const settings: Settings = { clock, idleMinutes: idle, range };
  if (requestsFor(settings).length === 0) throw new UserError("Say what to set: --clock, --idle or --range.");
  await withBrick(flags, (brick, signal) => brick.configure(settings, { signal }));
  const lines = [
    clock !== undefined && `The clock is set to ${clock}.`,
    idle !== undefined &&
      (idle > 0 ? `The brick switches off after ${counted(idle, "idle minute")}.` : "The brick stays on."),
    range !== undefined && `Its infrared range is ${range}.`,
  ];
  printResult(flags, settings, lines.filter((line) => line).join("\n"));
}
