// What a program's source files are called in listings and on the screen.
import { originsOf } from "./origins.js";
import type { Program } from "./program.js";

/** The files that have code in the program. */
export function filesOf({ sourceMap }: Pick<Program, "sourceMap">): string[] {
  return [...new Set(sourceMap.flatMap((entry) => originsOf(entry).map(({ file }) => file)))];
}

/** Gives a file its bare name, with as many folders as it takes to tell it from the other `paths`. */
export function fileNamer(paths: Iterable<string>): (path: string) => string {
  const all = [...new Set(paths)];
  const endOf = (path: string, count: number): string => path.split(/[\\/]/).slice(-count).join("/");
  return (path): string => {
    const isAmbiguous = (count: number): boolean =>
      all.some((other) => other !== path && endOf(other, count) === endOf(path, count));
    let count = 1;
    while (isAmbiguous(count) && endOf(path, count) !== endOf(path, count + 1)) count++;
    return endOf(path, count);
  };
}
