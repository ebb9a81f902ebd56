// Doing a job again whenever a program's files change.
import { createHash } from "node:crypto";
import { existsSync, type FSWatcher, readFileSync, realpathSync, statSync, watch } from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../../common/user-error.js";
import { Diagnostics } from "../../compiler/diagnostics/diagnostic.js";
import { load } from "../../compiler/frontend/source/load.js";
import { MAX_FILE_BYTES } from "../../compiler/frontend/source/read-source.js";
import { disk } from "./disk.js";

/** A save is often several steps, such as emptying the file and filling it. */
const SETTLE_MS = 5;
/** For the changes that no event tells of: on a network drive, or to a folder or link further up. */
const POLL_MS = 300;

/** Each path that a compile reads or looks for, with its state just before. */
type Inputs = ReadonlyMap<string, string>;

/**
 * Runs `job` now and after every change to `file` or its imports, one run at a time, until `signal`. A change during a
 * run leads to another. `job` gets the `performance.now()` of its round's start, and its errors are printed.
 */
export async function watchProgram(
  file: string,
  signal: AbortSignal,
  job: (startMs: number) => Promise<void>,
): Promise<void> {
  while (!signal.aborted) {
    const startMs = performance.now();
    const inputs = inputsOf(file);
    try {
      await job(startMs);
    } catch (error) {
      if (error instanceof UserError) console.error(error.message);
      else if (!signal.aborted) throw error;
      if (signal.aborted) return;
    }
    await changeOf(inputs, signal);
  }
}

/** The compile that follows reuses this load's work. */
function inputsOf(file: string): Inputs {
  const inputs = new Map<string, string>();
  try {
    load(disk, file, new Diagnostics(), (path) =>
      inputs.set(resolve(path), inputs.get(resolve(path)) ?? stateOf(path)),
    );
  } catch {
    // The compile meets the same error, and reports it.
  }
  return inputs;
}

/** File times are coarse, so two quick saves may differ only in their content. */
function stateOf(path: string): string {
  try {
    const stats = statSync(path);
    const content = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : "";
    return [realpathSync(path), stats.mtimeMs, createHash("sha256").update(content).digest("hex")].join();
  } catch {
    return "unreadable";
  }
}

/** Folders are watched, since a file's own watcher is lost when an editor saves by renaming. */
function foldersOf(path: string): string[] {
  try {
    return [dirname(path), dirname(realpathSync(path))];
  } catch {
    let folder = dirname(path);
    while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
    return [folder];
  }
}

function changeOf(inputs: Inputs, signal: AbortSignal): Promise<void> {
  return new Promise((done) => {
    const watchers: FSWatcher[] = [];
    const finish = (): void => {
      for (const watcher of watchers) watcher.close();
      clearTimeout(settling);
      clearInterval(polling);
      signal.removeEventListener("abort", finish);
      done();
    };
    const compare = (): void => {
      if (signal.aborted || [...inputs].some(([path, state]) => stateOf(path) !== state)) finish();
    };
    // Its first run finds what has changed during the job.
    const settling = setTimeout(compare, SETTLE_MS);
    const polling = setInterval(compare, POLL_MS);
    signal.addEventListener("abort", finish);
    for (const folder of new Set([...inputs.keys()].flatMap(foldersOf))) {
      try {
        watchers.push(watch(folder, () => settling.refresh()).on("error", () => undefined));
      } catch {
        // The system is out of watchers, or the folder has gone. Polling still works.
      }
    }
  });
}
