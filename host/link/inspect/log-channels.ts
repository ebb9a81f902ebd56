// Deals a datalog's entries out to the channels that its program adds in turn.
import type { Program } from "../../../compiler/bytecode/program.js";
import type { DatalogEntry } from "../datalog.js";
import { logInstructionsOf, sourceName } from "./log-names.js";

export interface LogChannel {
  readonly name: string;
  /** One for each sample. The log may end in the middle of the last, which the later channels then lack. */
  readonly values: readonly number[];
}

/** Nothing if the program has no channels, or if it cannot have logged these entries. */
export function channelsOf(program: Program, entries: readonly DatalogEntry[]): LogChannel[] | undefined {
  const names = program.channels;
  if (!names || entries.length === 0) return undefined;
  const instructions = logInstructionsOf(program);
  const sources = names.map(
    (name) => new Set(instructions.filter(({ channels }) => channels.includes(name)).map(({ source }) => source)),
  );
  // A datalog outlives its program, so it may be another's.
  if (!entries.every((entry, index) => sources[index % names.length].has(sourceName(entry)))) return undefined;
  return names.map((name, turn) => ({
    name,
    values: entries.filter((_, index) => index % names.length === turn).map(({ value }) => value),
  }));
}
