import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { volts } from "../../host/link/problems.js";
import { type PortFlags, withBrick } from "../connection.js";
import { example, jsonOption, portOption } from "../options.js";
import { printResult } from "../output.js";

export function define(command: Command): void {
  command
    .description("show the brick's firmware, battery, clock and memory")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc info --port /dev/ttyUSB0"))
    .action(info);
}

function info(flags: PortFlags): Promise<void> {
  return withBrick(flags, async (brick, signal) => {
    const found = await brick.info({ signal });
    const { firmware, rom, batteryMillivolts, clock, slot, memory } = found;
    const size = (bytes: number): string => (bytes > 0 ? counted(bytes, "byte") : "empty");
    const rows = [
      ["firmware", `${firmware}, for target ${brick.target}`],
      ["ROM", rom],
      ["battery", volts(batteryMillivolts)],
      ["clock", clock],
      ["selected", `slot ${slot}`],
      ...(memory?.slots.map((bytes, index) => [`slot ${index + 1}`, size(bytes)]) ?? []),
      ...(memory
        ? [
            ["datalog", size(memory.datalog)],
            ["free", counted(memory.free, "byte")],
          ]
        : []),
    ];
    printResult(
      flags,
      { ...found, target: brick.target },
      rows.map(([name, text]) => name.padEnd(10) + text).join("\n"),
    );
    if (!memory) console.error('warning: the link is too poor to read how the memory is used. Run "rcxc doctor".');
  });
}
