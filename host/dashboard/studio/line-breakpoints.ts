// The editor knows a line by its file's path, and the debugger as `file:line` in one program's listing.
import type { ProgramListing } from "../../programs/listed-program.js";
import type { LineBreakpoints } from "./project.js";

/** One on a line with no code, such as a comment, moves down to the next that has some. */
export function placesOf({ files, instructions }: ProgramListing, breakpoints: LineBreakpoints): string[] {
  const withCode = new Set(instructions.flatMap(({ lines }) => lines));
  return files.flatMap(({ path, lines }, file) => {
    const places = lines.map((_, index) => `${file}:${index + 1}`);
    const wanted = Object.hasOwn(breakpoints, path) ? breakpoints[path] : [];
    return wanted.flatMap((line) => places.slice(line - 1).find((at) => withCode.has(at)) ?? []);
  });
}

/** It names every file of the listing, also one with no breakpoint. */
export function linesOf({ files }: ProgramListing, places: readonly string[]): LineBreakpoints {
  const linesIn = (file: number): number[] =>
    places.filter((at) => at.startsWith(`${file}:`)).map((at) => Number(at.split(":")[1]));
  return Object.fromEntries(files.map(({ path }, file) => [path, linesIn(file)]));
}
