import { counted } from "../common/counted.js";
import { globalsUsed } from "../compiler/bytecode/disassemble.js";
import { GLOBAL_COUNT, MEMORY_BYTES } from "../compiler/bytecode/machine.js";
import { overflowWarnings } from "../compiler/bytecode/overflow.js";
import { type Program, sizeOfProgram } from "../compiler/bytecode/program.js";
import { exitStatusOfFailure } from "./interrupt.js";

/** For a command that has a result to print although it has failed. */
export function fail(reason: string): void {
  console.error(reason);
  process.exitCode = exitStatusOfFailure();
}

export function printJson(value: object): void {
  console.log(JSON.stringify(value));
}

export function printResult({ json }: { readonly json?: boolean }, value: object, text: string): void {
  if (json) printJson(value);
  else console.log(text);
}

export function describeSize(program: Program): string {
  const size = sizeOfProgram(program);
  const subs = program.chunks.filter(({ kind }) => kind === "sub").length;
  const parts = counted(program.chunks.length - subs, "task") + (subs > 0 ? ` and ${counted(subs, "sub")}` : "");
  return `${counted(size, "byte")} for ${program.target}, ${Math.ceil((100 * size) / MEMORY_BYTES)}% of the brick's memory, in ${parts}`;
}

export function describeImage(program: Program): string {
  return `${describeSize(program)}, with ${globalsUsed(program.chunks, program.symbols)} of ${GLOBAL_COUNT} variables`;
}

export function warnIfNotDebug({ debugWarning }: Program): void {
  if (debugWarning) console.error(`warning: ${debugWarning}`);
}

export function warnOfBuild(program: Program): void {
  warnIfNotDebug(program);
  for (const warning of overflowWarnings(program)) console.error(`warning: ${warning}`);
}

/** For a command that the user will paste. */
export function quoted(text: string): string {
  return /^[\w./:\\@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
