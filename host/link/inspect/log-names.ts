// A datalog entry tells only which variable, timer or input was logged. The program tells what that was.
import { basename } from "node:path";
import { decode } from "../../../compiler/bytecode/encoding.js";
import { LOGGED_SOURCES } from "../../../compiler/bytecode/settings.js";
import type { SourceMapEntry } from "../../../compiler/program.js";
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
    const chunk = chunks.find(({ kind, number }) => kind === entry.chunk.kind && number === entry.chunk.number);
    const { op, args = [] } = (chunk && decode(chunk.code, entry.address)) ?? {};
    if (op !== "log") continue;
    const source = LOGGED_SOURCES[args[0]];
    const key = sourceName({ source, number: args[1] + Number(source === "input") });
    const name = nameAt(entry, source === "variable" ? args[1] : undefined);
    names.set(key, [...new Set([...(names.get(key) ?? []), name])]);
  }
  for (const { name, place } of variablesOf(identified)) {
    if (place !== undefined) names.set(sourceName({ source: "variable", number: place }), [name]);
  }
  return names;
}

/** What the line passes to `add`, if it is that plain. */
function nameAt({ origin, variables }: SourceMapEntry, variable: number | undefined): string {
  const calls = origin?.text.split(".add(") ?? [];
  const argument = calls.length === 2 ? argumentIn(calls[1]) : undefined;
  const variableName = variable === undefined ? undefined : variables[variable];
  return argument ?? variableName ?? (origin ? `${basename(origin.file)}:${origin.line}` : "set-up");
}

function argumentIn(afterBracket: string): string | undefined {
  let depth = 1;
  for (let at = 0; at < afterBracket.length; at++) {
    depth += Number(afterBracket[at] === "(") - Number(afterBracket[at] === ")");
    if (depth === 0) return afterBracket.slice(0, at).trim();
  }
  return undefined;
}
