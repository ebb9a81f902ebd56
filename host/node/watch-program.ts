// Doing a job again whenever a program's files change.
import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { dirname } from "node:path";
import { UserError } from "../../common/user-error.js";
import type { Builder } from "./builds/builder.js";
import { disk } from "./disk.js";
import { type Inputs, stateOf } from "./input-states.js";

/** A save is often several steps, such as emptying the file and filling it. */
const SETTLE_MS = 5;
/** For the changes that no event tells of: on a network drive, or to a folder or link further up. */
const POLL_MS = 300;

/**
 * Runs `job` now and after every change to `file` or its imports, one run at a time, until `signal`. A change during a
 * run leads to another. `job` gets the `performance.now()` of its round's start, and its errors are printed.
 * If `job` compiles through a `builder`, its thread finds the imports, and `job` begins meanwhile.
 */
export async function watchProgram(
  file: string,
  signal: AbortSignal,
  job: (startMs: number) => Promise<void>,
  builder?: Builder,
): Promise<void> {
  while (!signal.aborted) {
    const startMs = performance.now();
    const inputs = builder?.inputsOf(file, signal) ?? (await import("./program-inputs.js")).inputsOf(disk, file);
    try {
      await job(startMs);
    } catch (error) {
      if (error instanceof UserError) console.error(error.message);
      else if (!signal.aborted) throw error;
      if (signal.aborted) return;
    }
    try {
      await changeOf(await inputs, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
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
