import type { ProgramView } from "../protocol.js";

/** Those on lines follow their text into a new build. Those on instructions, or on a line that has changed, are dropped. */
export function carriedOver(breakpoints: Iterable<string>, before: ProgramView, after: ProgramView): string[] {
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
