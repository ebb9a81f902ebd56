import type { Command } from "commander";
import { TYPESCRIPT_FILE } from "../../common/files.js";
import { writeImage } from "../../compiler/bytecode/image.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { disk } from "../../host/node/disk.js";
import { OutputFile } from "../../host/node/output-file.js";
import { IMAGE } from "../../host/node/output-kinds.js";
import { compileFile } from "../../host/programs/load-program.js";
import { interruptSignal } from "../interrupt.js";
import { debugOption, example, type SharedFlags, targetOption } from "../options.js";
import { describeImage, warnOfBuild } from "../output.js";

interface Flags extends SharedFlags {
  readonly output?: string;
  readonly listing?: boolean;
  readonly ir?: boolean;
  readonly printAfter?: string;
  readonly watch?: boolean;
}

export function define(command: Command): void {
  command
    .description("compile a program to an .rcx image")
    .argument("<file>", "the program's main .ts file")
    .option("-o, --output <file.rcx>", "where to write the image (default: beside the source)")
    .addOption(targetOption())
    .addOption(debugOption())
    .option("--listing", "print the bytecode under its source lines, with the time of each loop")
    .option("--ir", "print the intermediate code, whose form may change")
    .option("--print-after <pass>", "print the intermediate code each time this compiler pass has run")
    .option("--watch", "build again whenever the file or an import changes, until Ctrl-C")
    .addHelpText("after", example("rcxc build robot/agv.ts --target rcx1 --listing"))
    .action(build);
}

async function build(file: string, flags: Flags): Promise<void> {
  const path = flags.output ?? `${file.replace(TYPESCRIPT_FILE, "")}.rcx`;
  const output = new OutputFile(path, IMAGE, "-o", [file]);
  const print = (text: string): void => console.log(`${text}\n`);
  const buildOnce = async (): Promise<string> => {
    const program = await compileFile(disk, file, {
      ...flags,
      onIr: flags.ir ? print : undefined,
      printAfter: flags.printAfter === undefined ? undefined : { pass: flags.printAfter, print },
    });
    output.save(writeImage(program));
    warnOfBuild(program);
    if (flags.listing) print(listing(program));
    return `${path}: ${describeImage(program)}`;
  };
  if (!flags.watch) return console.log(await buildOnce());

  const signal = interruptSignal();
  const { watchProgram } = await import("../../host/node/watch-program.js");
  console.error(`Watching ${file} and its imports until Ctrl-C.`);
  await watchProgram(file, signal, async (startMs) =>
    console.log(`${await buildOnce()}, built in ${Math.round(performance.now() - startMs)} ms`),
  );
}
