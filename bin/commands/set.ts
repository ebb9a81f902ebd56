import type { Command } from "commander";
import { parseValue, showValue } from "../../compiler/bytecode/value-type.js";
import { typeOfShared } from "../../host/link/inspect/variable-values.js";
import { checkExportsShared, variableOf } from "../../host/link/shared-variables.js";
import { disk } from "../../host/node/disk.js";
import { sharedNamesOf } from "../../host/programs/load-for-brick.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printResult } from "../output.js";

export function define(command: Command): void {
  command
    .description("write a shared variable of the running program")
    .argument("<file>", "that program, as .ts or .rcx")
    .argument("<name>", "an exported shared variable")
    .argument("<value>", "a whole number, true, false or a member of its enum")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc set follower.ts speed 5"))
    .action(set);
}

async function set(file: string, name: string, text: string, flags: SharedFlags): Promise<void> {
  const program = await sharedNamesOf(disk, file);
  checkExportsShared(program);
  variableOf(program.shared, name);
  const type = typeOfShared(program, name);
  const number = parseValue(name, text, type);
  await withBrick(flags, async (brick, signal) => {
    await brick.attach(program, { signal });
    await brick.write(name, number, { signal });
  });
  const value = showValue(number, type);
  printResult(flags, { name, value }, `${name} = ${value}`);
}
