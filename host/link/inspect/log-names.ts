// A datalog entry tells only which variable, timer or input was logged. The program tells what that was.
import { decode } from "../../../compiler/bytecode/encoding.js";
import { isSameChunk } from "../../../compiler/bytecode/image.js";
import { LOGGED_SOURCES } from "../../../compiler/bytecode/settings.js";
import type { DatalogEntry } from "../datalog.js";
import { type Identified, variablesOf } from "./identify.js";

export function sourceName({ source, number }: Pick<DatalogEntry, "source" | "number">): string {
  return source === "watch" ? source : `${source} ${number}`;
}

/** For each `sourceName` that the program logs, all that it may stand for. */
export function loggedNames(identified: Identified): Map<string, string[]> {
  const names = new Map<string, string[]>();
  const { chunks, sourceMap } = identified.program;
  for (const entry of identified.stored ? sourceMap : []) {
    const chunk = chunks.find((it) => isSameChunk(it, entry.chunk));
    const { op, args = [] } = (chunk && decode(chunk.code, entry.address)) ?? {};
    if (op !== "log") continue;
    const source = LOGGED_SOURCES[args[0]];
    const key = sourceName({ source, number: args[1] + Number(source === "input") });
    names.set(key, [...new Set([...(names.get(key) ?? []), ...(entry.logged ?? [])])]);
  }
  for (const { name, place } of variablesOf(identified)) {
    if (place !== undefined) names.set(sourceName({ source: "variable", number: place }), [name]);
  }
  return names;
}
