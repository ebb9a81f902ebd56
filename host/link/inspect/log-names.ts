// A datalog entry tells only which variable, timer or input was logged. The program tells what that was.
import { decode } from "../../../compiler/bytecode/encoding.js";
import { isSameChunk } from "../../../compiler/bytecode/image.js";
import type { Program } from "../../../compiler/bytecode/program.js";
import { LOGGED_SOURCES } from "../../../compiler/bytecode/settings.js";
import type { DatalogEntry } from "../datalog.js";
import { type Identified, variablesOf } from "./identify.js";

export function sourceName({ source, number }: Pick<DatalogEntry, "source" | "number">): string {
  return source === "watch" ? source : `${source} ${number}`;
}

interface LogInstruction {
  /** The `sourceName` of its entries. */
  readonly source: string;
  readonly logged: readonly string[];
  readonly channels: readonly string[];
}

export function logInstructionsOf({ chunks, sourceMap }: Program): LogInstruction[] {
  return sourceMap.flatMap(({ chunk: id, address, logged, channels = [] }) => {
    const chunk = logged && chunks.find((it) => isSameChunk(it, id));
    const { op, args = [] } = (chunk && decode(chunk.code, address)) ?? {};
    if (!logged || op !== "log") return [];
    const source = LOGGED_SOURCES[args[0]];
    return [{ source: sourceName({ source, number: args[1] + Number(source === "input") }), logged, channels }];
  });
}

/** For each `sourceName` that the program logs, all that it may stand for. */
export function loggedNames(identified: Identified): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { source, logged } of identified.stored ? logInstructionsOf(identified.program) : [])
    names.set(source, [...new Set([...(names.get(source) ?? []), ...logged])]);
  for (const { name, place } of variablesOf(identified)) {
    if (place !== undefined) names.set(sourceName({ source: "variable", number: place }), [name]);
  }
  return names;
}
