import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { ownLogOf, readDatalog } from "../../host/link/datalog.js";
import { hasDatalogSizeOf } from "../../host/link/datalog-room.js";
import { hasStarted } from "../../host/link/inspect/identify.js";
import { channelsOf, type LogChannel } from "../../host/link/inspect/log-channels.js";
import { loggedNames, sourceName } from "../../host/link/inspect/log-names.js";
import { toCsv } from "../../host/node/csv.js";
import { disk } from "../../host/node/disk.js";
import { OutputFile } from "../../host/node/output-file.js";
import { DATALOG, DATALOG_COLUMNS, DATALOG_ROW } from "../../host/node/output-kinds.js";
import { loadForBrick } from "../../host/programs/load-for-brick.js";
import { consoleOutputOf, headerOf } from "../../host/protocol/console-lines.js";
import { withBrick } from "../connection.js";
import { debugOption, example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printJson } from "../output.js";
import { withByteProgress } from "../progress.js";

interface Flags extends SharedFlags {
  readonly output?: string;
}

export function define(command: Command): void {
  command
    .description("print the brick's datalog as CSV, and the lines of console.log")
    .argument("[file]", "the program that wrote it, for a named column for each channel and the text of its lines")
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
  const { entries, channels, printed, hasOwnLog, hasLines } = await withBrick(flags, async (brick, signal) => {
    const stored = await withByteProgress("Reading", (onProgress) => readDatalog(brick.link, { signal, onProgress }));
    const logged = ownLogOf(stored);
    const header = headerOf(stored);
    const wantsNames = program !== undefined && logged.length > 0;
    const found = program && stored.length > 0 ? await program.identify(brick, { signal, inAnySlot: true }) : undefined;
    const identified = found && (await hasStarted(brick, found.program, { signal })) ? found : undefined;
    if (wantsNames && !identified?.stored)
      console.error(`warning: ${file}, as it is now, is not what the brick last started, so names are left out.`);
    // The datalog's header shows whether the text is the right one, even if the program has left the brick.
    const build = header && (found?.program ?? (await program?.forTarget(brick.target)));
    const lines = consoleOutputOf(stored, build?.console);
    if (header && !lines) console.error(`warning: the datalog has lines of console.log, ${whyUnread(file)}`);
    const writer = wantsNames && identified?.stored ? identified.program : undefined;
    const mayHaveColumns = writer?.channels && (await hasDatalogSizeOf(brick, writer, { signal }));
    const columns = mayHaveColumns ? channelsOf(writer, logged) : undefined;
    if (writer && !columns) explainRows(writer);
    const isAnothers = writer?.channels && !columns;
    const names = isAnothers ? undefined : identified && loggedNames(identified);
    if (!columns && [...(names?.values() ?? [])].some(({ length }) => length > 1))
      console.error("warning: some values went through the same variable. Download with --debug to tell them apart.");
    const rows = logged.map((entry, index) => {
      const source = sourceName(entry);
      const name = columns?.[index % columns.length].name ?? names?.get(source)?.join(" or ") ?? source;
      return { entry: index + 1, source, name, value: entry.value };
    });
    return {
      entries: rows,
      channels: columns,
      printed: lines,
      hasOwnLog: !header || header.ownSize > 0,
      hasLines: lines ? lines.lines.length > 0 : header !== undefined,
    };
  });

  // Standard output stays valid CSV when it has any.
  const printsCsv = output === undefined && (hasOwnLog || !printed);
  for (const line of flags.json ? [] : (printed?.lines ?? [])) console[printsCsv ? "error" : "log"]("%s", line);
  if (printed?.isFull)
    console.error("warning: the datalog is full, so any later lines are lost. Print less often, or fewer values.");

  const csv = toCsv(channels ? tableOf(channels) : [DATALOG_COLUMNS, ...entries.map((entry) => Object.values(entry))]);
  if (entries.length === 0 && saved?.holdsOtherThan(Buffer.from(csv)))
    throw new UserError(`The datalog is empty, so ${output} is kept. Run a program that logs, and try again.`);
  saved?.save(Buffer.from(csv));
  if (flags.json) printJson({ entries, ...(channels && { channels }), ...(printed && { console: printed }) });
  else if (printsCsv) console.log(csv.trimEnd());
  else if (output !== undefined) console.log(`${output}: ${counted(entries.length, "value")}`);
  if (entries.length === 0 && !hasLines) console.error("The datalog is empty.");
}

function tableOf(channels: readonly LogChannel[]): (string | number)[][] {
  const rows = channels[0].values.map((_, row) => [row + 1, ...channels.map(({ values }) => values.at(row) ?? "")]);
  return [[DATALOG_ROW, ...channels.map(({ name }) => name)], ...rows];
}

/** Says why a program that logs several things has got no columns. */
function explainRows(program: Program): void {
  if (program.channels)
    console.error(
      "warning: another program wrote the datalog, so names are left out. Run this one, and read it again.",
    );
  else if (new Set(program.sourceMap.flatMap(({ channels = [] }) => channels)).size > 1)
    console.error(
      "note: each value has a row of its own. For columns, add the same values in every turn of a loop, as log.add({ light, heat }) does, in one task that is never restarted or interrupted.",
    );
}

function whyUnread(file: string | undefined): string {
  if (file === undefined) return "whose text is in the program. Name its .ts file to see them.";
  if (/\.rcx$/i.test(file)) return "and an image does not hold their text. Name its .ts file to see them.";
  return `but not those of ${file} as it is now. Name the file that wrote them, or download this one and run it.`;
}
