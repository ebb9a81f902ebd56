import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { volts } from "../../host/link/problems.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printResult } from "../output.js";

export function define(command: Command): void {
  command
    .description("show the brick's firmware, battery, clock and memory")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc info --port /dev/ttyUSB0"))
    .action(info);
}

function info(flags: SharedFlags): Promise<void> {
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
    ];
    if (memory) {
      rows.push(...memory.slots.map((bytes, index) => [`slot ${index + 1}`, size(bytes)]));
      rows.push(["datalog", size(memory.datalog)], ["free", counted(memory.free, "byte")]);
    }
    const table = rows.map(([name, text]) => name.padEnd(10) + text).join("\n");
    printResult(flags, { ...found, target: brick.target }, table);
    if (!memory) console.error('warning: the link is too poor to read how the memory is used. Run "rcxc doctor".');
  });
}
