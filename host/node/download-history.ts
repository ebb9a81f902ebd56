// Keeps the latest downloads as images in the user's cache folder, so that the next command knows them too.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeImage } from "../../compiler/bytecode/image.js";
import { readImage } from "../../compiler/bytecode/program.js";
import { type DownloadHistory, historyInMemory, KEPT_DOWNLOADS } from "../link/history.js";
import { cacheFolder } from "./cache-folder.js";
import { writeAtomically } from "./write-atomically.js";

/** A folder that cannot be used costs only time. A damaged image does too, since it matches no stamp. */
export function historyOnDisk(): DownloadHistory {
  const base = cacheFolder();
  if (base === undefined) return historyInMemory();
  const folder = join(base, "downloads");
  const latestFirst = (): string[] =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".rcx"))
      .map((name) => ({ path: join(folder, name), savedMs: statSync(join(folder, name)).mtimeMs }))
      .sort((a, b) => b.savedMs - a.savedMs)
      .map(({ path }) => path);
  return {
    recent: () =>
      (ifPossible(latestFirst) ?? []).flatMap((path) => ifPossible(() => readImage(readFileSync(path))) ?? []),
    add: (program) =>
      ifPossible(() => {
        const image = writeImage(program);
        mkdirSync(folder, { recursive: true });
        writeAtomically(join(folder, `${createHash("sha256").update(image).digest("hex")}.rcx`), image);
        for (const path of latestFirst().slice(KEPT_DOWNLOADS)) rmSync(path);
      }),
  };
}

function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
