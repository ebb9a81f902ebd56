import type { Command } from "commander";
import { UserError } from "../../compiler/user-error.js";
import { checkExportsShared, checkValue, variableOf } from "../../host/link/connected-brick.js";
import { loadNames } from "../load-program.js";
import { example, jsonOption, portOption } from "../options.js";
import { printResult } from "../output.js";
import { type PortFlags, withBrick } from "../session.js";

export function addSet(rcxc: Command): void {
  rcxc
    .command("set")
    .description("write a shared variable of the running program")
    .argument("<file>", "that program, as .ts or .rcx")
    .argument("<name>", "an exported shared variable")
    .argument("<value>", "a whole number, true or false")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc set follower.ts speed 5"))
    .action(set);
}

function parseValue(text: string): number | boolean {
  if (/^\s*(true|false)\s*$/i.test(text)) return /true/i.test(text);
  if (/^\s*([+-]?\d+|0x[\da-f]+)\s*$/i.test(text)) return Number(text);
  throw new UserError(`"${text}" is not a value. Use a whole number, true or false.`);
}

async function set(file: string, name: string, text: string, flags: PortFlags): Promise<void> {
  const value = checkValue(name, parseValue(text));
  const program = await loadNames(file);
  checkExportsShared(program);
  variableOf(program.shared, name);
  await withBrick(flags, async (brick, signal) => {
    await brick.attach(program, { signal });
    await brick.write(name, value, { signal });
  });
  printResult(flags, { name, value }, `${name} = ${value}`);
}
