// What the session does with a rig's brick. A real one is polled through the link, and a virtual one is read directly.
import type { Program } from "../../../compiler/bytecode/program.js";
import type { DatalogEntry } from "../../link/datalog.js";
import { channelsOf } from "../../link/inspect/log-channels.js";
import type { ListedProgram } from "../../programs/listed-program.js";
import type { Build } from "../../programs/load-build.js";
import type { Place } from "../../world/grid.js";
import type { JobContext } from "../jobs.js";
import { type BrickView, type ConsoleView, PLOT_MS, type Sample, type State } from "../protocol.js";
import type { TowerSocket } from "./tower-socket.js";

export interface BrickController {
  /** The program of the robot in focus. */
  readonly listed: ListedProgram;
  readonly millivolts: number | undefined;
  readonly samples: readonly Sample[];
  readonly datalog: State["datalog"];
  readonly console: ConsoleView | null;
  /** None in a simulation. */
  readonly tower?: TowerSocket;
  view(): BrickView;
  /** What is done between jobs, until `signal`. */
  watch?(signal: AbortSignal, notify: (text: string) => void): Promise<void>;
  /** A simulated robot is put there. A real one is the user's to place. */
  place(start: Place, robot: number): void;
  download(build: Build, context: JobContext, slot?: number): Promise<void>;
  /** With no robot named, it runs them all. */
  run(context: JobContext, robot?: number): Promise<void>;
  stop(): Promise<void>;
  write(name: string, value: number): Promise<void>;
}

/** `program` is the one that wrote the entries, if that is known. */
export function datalogView(entries: readonly DatalogEntry[], program: Program | undefined): State["datalog"] {
  if (entries.length === 0) return [];
  return (program && channelsOf(program, entries)) ?? [{ values: entries.map(({ value }) => value) }];
}

export function withSample(samples: readonly Sample[], atMs: number, levels: readonly number[]): Sample[] {
  return [...samples.filter(([sampledMs]) => sampledMs >= atMs - PLOT_MS), [Math.round(atMs), ...levels]];
}
