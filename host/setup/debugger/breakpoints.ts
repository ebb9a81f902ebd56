import type { ProgramListing } from "../../programs/listed-program.js";
import { type Build, listingOf } from "../../programs/load-build.js";

/** The breakpoints of each program, by its path. One on a line is `file:line`, and one on an instruction `#index`. */
export class Breakpoints {
  private readonly byPath = new Map<string | undefined, Set<string>>();

  of(path: string | undefined): Set<string> {
    const breakpoints = this.byPath.get(path) ?? new Set();
    this.byPath.set(path, breakpoints);
    return breakpoints;
  }

  carryOver(before: Build, after: Build): void {
    for (const [path, old] of this.byPath)
      this.byPath.set(path, new Set(carriedOver(old, listingOf(before, path).listing, listingOf(after, path).listing)));
  }
}

/** Those on lines follow their text into a new build. Those on instructions, or on a line that has changed, are dropped. */
function carriedOver(breakpoints: Iterable<string>, before: ProgramListing, after: ProgramListing): string[] {
  return [...breakpoints].flatMap((at) => {
    const [file, line] = at.split(":").map(Number);
    const old = line ? before.files.at(file) : undefined;
    const text = old?.lines.at(line - 1)?.trim();
    const newFile = after.files.findIndex(({ name }) => name === old?.name);
    if (!old || newFile < 0) return [];
    const numbersIn = (lines: readonly string[]): number[] =>
      lines.flatMap((it, index) => (it.trim() === text ? index + 1 : []));
    const moved = numbersIn(after.files[newFile].lines).at(numbersIn(old.lines).indexOf(line));
    return moved === undefined ? [] : `${newFile}:${moved}`;
  });
}
