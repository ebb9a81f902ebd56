import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import { globalsUsed } from "../../compiler/bytecode/disassemble.js";
import { writeImage } from "../../compiler/bytecode/image.js";
import { GLOBAL_COUNT, type Target } from "../../compiler/bytecode/machine.js";
import { listing } from "../../compiler/listing.js";
import { TYPESCRIPT_FILE } from "../../compiler/paths.js";
import { causeOf, UserError } from "../../compiler/user-error.js";
import { compileFile } from "../load-program.js";
import { debugOption, example, targetOption } from "../options.js";
import { describeSize } from "../output.js";

interface Flags {
  readonly output?: string;
  readonly target?: Target;
  readonly debug?: boolean;
  readonly listing?: boolean;
  readonly ir?: boolean;
}

export function addBuild(rcxc: Command): void {
  rcxc
    .command("build")
    .description("compile a program to an .rcx image")
    .argument("<file>", "the program's main .ts file")
    .option("-o, --output <file.rcx>", "where to write the image (default: beside the source)")
    .addOption(targetOption())
    .addOption(debugOption())
    .option("--listing", "print the bytecode under its source lines")
    .option("--ir", "print the intermediate code, whose form may change")
    .addHelpText("after", example("rcxc build robot/agv.ts --target rcx1 --listing"))
    .action(build);
}

async function build(file: string, flags: Flags): Promise<void> {
  const output = flags.output ?? `${file.replace(TYPESCRIPT_FILE, "")}.rcx`;
  if (TYPESCRIPT_FILE.test(output))
    throw new UserError(`Writing to ${output} could destroy source code. Use a name that ends in .rcx.`);
  const program = await compileFile(file, flags, flags.ir ? (text) => console.log(`${text}\n`) : undefined);
  try {
    writeFileSync(output, writeImage(program));
  } catch (error) {
    throw new UserError(`Cannot write ${output}: ${causeOf(error)}. Choose another place with -o.`);
  }
  if (flags.listing) console.log(`${listing(program)}\n`);
  console.log(`${output}: ${describeSize(program)}, with ${globalsUsed(program.chunks)} of ${GLOBAL_COUNT} variables`);
}
