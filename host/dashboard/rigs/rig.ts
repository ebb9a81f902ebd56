// A brick with the cameras over it, real or simulated, as the dashboard uses it.
import type { ConnectedBrick } from "../../link/connected-brick.js";
import type { FrameSource } from "../../vision/frame.js";
import type { Place } from "../../world/grid.js";
import type { Build } from "../build.js";
import type { JobContext } from "../jobs.js";
import type { ListedProgram } from "../listed-program.js";
import { type BrickView, PLOT_MS, type Sample } from "../protocol.js";

export interface Rig {
  readonly brick: ConnectedBrick;
  readonly build: Build;
  /** The program of the robot that is looked at. */
  readonly listed: ListedProgram;
  readonly cameras: readonly FrameSource[];
  readonly millivolts: number | undefined;
  readonly samples: readonly Sample[];
  readonly datalog: readonly number[];
  view(): BrickView;
  /** Keeps the view fresh until `signal`. */
  watch(signal: AbortSignal, tell: (text: string) => void): Promise<void>;
  /** A simulated robot is put there. A real one is the user's to place. */
  place(start: Place): void;
  download(build: Build, context: JobContext): Promise<void>;
  /** With no robot named, it runs them all. */
  run(context: JobContext, robot?: number): Promise<void>;
  stop(): Promise<void>;
  write(name: string, value: number): Promise<void>;
  readDatalog(context: JobContext): Promise<void>;
}

export function withSample(samples: readonly Sample[], atMs: number, levels: readonly number[]): Sample[] {
  return [...samples.filter(([sampledMs]) => sampledMs >= atMs - PLOT_MS), [Math.round(atMs), ...levels]];
}
