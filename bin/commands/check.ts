import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { overflowWarnings } from "../../compiler/bytecode/overflow.js";
import { type Diagnostic, formatDiagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { disk } from "../../host/node/disk.js";
import { example, jsonOption, type SharedFlags, targetOption } from "../options.js";
import { fail, printJson } from "../output.js";

export function define(command: Command): void {
  command
    .description("report the errors and warnings of programs, and write nothing")
    .argument("<file...>", "each program's main .ts file")
    .addOption(targetOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc check agv.ts bump.ts --target rcx1"))
    .action(check);
}

/** One file may go by several paths, as a main file and as an import. */
const identityOf = (file: string): string => (disk.statusIfThere(file) ? disk.realPath(file) : disk.absolute(file));

/** Whether `key` is new, which it then no longer is. */
const isFirst = (seen: Set<string>, key: string): boolean => !seen.has(key) && seen.add(key).has(key);

async function check(paths: readonly string[], { target, json }: SharedFlags): Promise<void> {
  // Loaded only now, since ts-morph is slow to load.
  const { compileProgram } = await import("../../compiler/compile.js");
  const files: { readonly file: string; readonly ok: boolean }[] = [];
  const diagnostics: Diagnostic[] = [];
  const warnings: string[] = [];
  const checked = new Set<string>();
  const reported = new Set<string>();
  for (const file of paths.filter((path) => isFirst(checked, identityOf(path)))) {
    const { program, diagnostics: found } = compileProgram(disk, file, { target });
    files.push({ file, ok: program !== undefined });
    for (const it of found) {
      if (!isFirst(reported, [identityOf(it.file), it.line, it.column, it.code, it.message].join())) continue;
      diagnostics.push(it);
      console.error(`${formatDiagnostic(it)}\n`);
    }
    for (const warning of program ? overflowWarnings(program) : []) {
      if (!isFirst(reported, warning.replace(/^.*?(?=:\d+: )/, identityOf))) continue;
      warnings.push(warning);
      console.error(`warning: ${warning}`);
    }
  }

  const failed = files.filter(({ ok }) => !ok).map(({ file }) => file);
  const warned = warnings.length > 0 ? ` and ${counted(warnings.length, "warning")}` : "";
  const errors = failed.length > 0 ? counted(diagnostics.length, "error") : "No errors";
  const summary = `${errors}${warned} in ${counted(files.length, "program")}.`;
  if (failed.length > 0) fail(files.length > 1 ? `${summary} Not compiled: ${failed.join(", ")}.` : summary);
  else if (!json) console.log(summary);
  if (json) printJson({ files, diagnostics, warnings });
}
