// `--events`: a run's events as JSON lines, each written as it happens, so that a crash loses none.

import { UserError } from "../common/user-error.js";
import type { Trip } from "../host/navigator/trip.js";
import { OutputFile } from "../host/node/output-file.js";
import { EVENTS } from "../host/node/output-kinds.js";
import { LOG_VERSION, type Log } from "../host/sim/records/log-lines.js";
import type { SharedFlags } from "./options.js";
import { printJson } from "./output.js";

export const STANDARD_OUTPUT = "-";

export interface TripLog {
  /** For any line that comes before a trip's result. */
  readonly log: Log;
  onTrip(trip: Trip): void;
}

export function tripLog(log: Log): TripLog {
  let lastEventMs = 0;
  return {
    log(event): void {
      lastEventMs = event.atMs;
      log(event);
    },
    // A trip's time is rounded, and must not seem to end before its last event.
    onTrip: (trip) => log({ atMs: Math.max(lastEventMs, Math.round(1000 * trip.seconds)), kind: "result", ...trip }),
  };
}

/** A run's text goes to standard output, unless its data does. */
export function printerFor({ json, events }: SharedFlags): (line: string) => void {
  return json || events === STANDARD_OUTPUT ? console.error : console.log;
}

/**
 * The first line has the log's version and the `header`. `inputs` are the run's own files, which it must not replace.
 * Without `--events`, `run` gets no log.
 */
export async function withEventLog<Result>(
  { events: file, json }: SharedFlags,
  header: object,
  inputs: readonly (string | undefined)[],
  run: (log: Log | undefined) => Promise<Result>,
): Promise<Result> {
  if (file === undefined) return run(undefined);
  if (file === STANDARD_OUTPUT && json)
    throw new UserError("--json and --events cannot both have standard output. Give --events a file.");
  const stream = file === STANDARD_OUTPUT ? undefined : new OutputFile(file, EVENTS, "--events", inputs).open();
  let lastMs = 0;
  const log: Log = (event) => {
    lastMs = event.atMs;
    if (stream) stream.write(Buffer.from(`${JSON.stringify(event)}\n`));
    else printJson(event);
  };
  try {
    log({ atMs: 0, kind: "log", version: LOG_VERSION, ...header });
    return await run(log);
  } catch (error) {
    if (error instanceof UserError) log({ atMs: lastMs, kind: "result", error: error.message });
    throw error;
  } finally {
    stream?.close();
  }
}
