// A datalog entry tells only which variable, timer or input was logged. The program tells what that was.
import { basename } from "node:path";
import { decode } from "../../../compiler/bytecode/encoding.js";
import { LOGGED_SOURCES } from "../../../compiler/bytecode/settings.js";
import { originsOf } from "../../../compiler/origins.js";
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
    const variableName = source === "variable" ? entry.variables[args[1]] : undefined;
    const found = originsOf(entry).map(
      (it) => argumentOn(it.text) ?? variableName ?? `${basename(it.file)}:${it.line}`,
    );
    names.set(key, [...new Set([...(names.get(key) ?? []), ...found])]);
  }
  for (const { name, place } of variablesOf(identified)) {
    if (place !== undefined) names.set(sourceName({ source: "variable", number: place }), [name]);
  }
  return names;
}

/** What the line passes to `add`, if it is that plain. */
function argumentOn(line: string): string | undefined {
  const [, afterBracket = "", another] = line.split(".add(");
  if (another !== undefined) return undefined;
  let depth = 1;
  for (let at = 0; at < afterBracket.length; at++) {
    depth += Number(afterBracket[at] === "(") - Number(afterBracket[at] === ")");
    if (depth === 0) return afterBracket.slice(0, at).trim();
  }
  return undefined;
}
