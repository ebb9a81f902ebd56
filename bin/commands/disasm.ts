import type { Command } from "commander";
import { TYPESCRIPT_FILE } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { disk } from "../../host/node/disk.js";
import { readImageFile } from "../../host/programs/load-program.js";
import { example } from "../options.js";
import { describeImage } from "../output.js";

export function define(command: Command): void {
  command
    .description("print the bytecode of an .rcx image, with the time of each loop")
    .argument("<file>", "an image from rcxc or NQC")
    .addHelpText("after", example("rcxc disasm robot/agv.rcx"))
    .action(disasm);
}

function disasm(file: string): void {
  if (TYPESCRIPT_FILE.test(file))
    throw new UserError(`${file} is not an .rcx image. For a program's bytecode, use rcxc build --listing.`);
  const program = readImageFile(disk, file);
  console.log(`${listing(program)}\n\n${file}: ${describeImage(program)}`.trimStart());
}
