import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { hasStarted } from "../../host/link/inspect/identify.js";
import { loggedNames, sourceName } from "../../host/link/inspect/log-names.js";
import { toCsv } from "../../host/node/csv.js";
import { disk } from "../../host/node/disk.js";
import { OutputFile } from "../../host/node/output-file.js";
import { DATALOG, DATALOG_COLUMNS } from "../../host/node/output-kinds.js";
import { loadForBrick } from "../../host/programs/load-for-brick.js";
import { withBrick } from "../connection.js";
import { debugOption, example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printJson } from "../output.js";
import { withByteProgress } from "../progress.js";

interface Flags extends SharedFlags {
  readonly output?: string;
}

export function define(command: Command): void {
  command
    .description("print the brick's datalog as CSV")
    .argument("[file]", "the program that wrote it, for the names of its variables")
    .addOption(portOption())
    .option("-o, --output <file.csv>", "write the CSV there")
    .addOption(debugOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc datalog logger.ts -o light.csv"))
    .action(datalog);
}

async function datalog(file: string | undefined, flags: Flags): Promise<void> {
  const { output, debug } = flags;
  const saved = output === undefined ? undefined : new OutputFile(output, DATALOG, "-o", [file]);
  const program = file === undefined ? undefined : await loadForBrick(disk, file, debug);
  const entries = await withBrick(flags, async (brick, signal) => {
    const logged = await withByteProgress("Reading", (onProgress) => brick.datalog({ signal, onProgress }));
    const wantsNames = program !== undefined && logged.length > 0;
    const found = wantsNames ? await program.identify(brick, { signal, inAnySlot: true }) : undefined;
    const identified = found && (await hasStarted(brick, found.program, { signal })) ? found : undefined;
    if (wantsNames && !identified?.stored)
      console.error(`warning: ${file}, as it is now, is not what the brick last started, so names are left out.`);
    const names = identified && loggedNames(identified);
    if ([...(names?.values() ?? [])].some(({ length }) => length > 1))
      console.error("warning: some values went through the same variable. Download with --debug to tell them apart.");
    return logged.map((entry, index) => {
      const source = sourceName(entry);
      return { entry: index + 1, source, name: names?.get(source)?.join(" or ") ?? source, value: entry.value };
    });
  });

  const csv = toCsv([DATALOG_COLUMNS, ...entries.map((entry) => Object.values(entry))]);
  if (entries.length === 0 && saved?.holdsMoreThan(csv.length))
    throw new UserError(`The datalog is empty, so ${output} is kept. Run a program that logs, and try again.`);
  saved?.save(Buffer.from(csv));
  if (flags.json) printJson({ entries });
  else if (output === undefined) console.log(csv.trimEnd());
  else console.log(`${output}: ${counted(entries.length, "value")}`);
  if (entries.length === 0) console.error("The datalog is empty.");
}
