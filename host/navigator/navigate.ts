// Runs a trip from end to end: starts the AGV program, serves the rides, drives to the goal and leaves the robot standing.

import { counted } from "../../common/counted.js";
import { causeOf, UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { NoReplyError } from "../link/problems.js";
import type { Planner } from "../planning/planner.js";
import { type PlannerName, plannerNamed } from "../planning/planners.js";
import type { FrameSource } from "../vision/frame.js";
import { RoadMonitor } from "../vision/road-monitor.js";
import { type Crossing, placeName } from "../world/grid.js";
import { checkOnCrossing, findCrossing, type Lot, type LotRide } from "../world/lot.js";
import { type AgvBrick, AgvClient } from "./agv-client.js";
import type { EmitEvent, TripEvent } from "./events.js";
import { LotState } from "./lot-state.js";
import { checkPatience, PATIENCE_SECONDS } from "./patience.js";
import { RideDispatcher, type RideRecord, secondsOf } from "./ride-dispatcher.js";
import { checkDrivable, type RideQueue } from "./rides.js";
import { Tracker } from "./tracker.js";

/** The packaged AGV's shared variables, in its order. An edited copy may have more. */
const AGV_VARIABLES: readonly string[] = ["report", "order"];

export interface TripOptions {
  /** Where the trip ends, after any rides: a crossing such as `3,2`, or a place. */
  readonly to?: string;
  /** More rides, which may be added on the way. */
  readonly rides?: RideQueue;
  /** One for each of the world's cameras. With none, the robot has only its bumper. */
  readonly cameras?: readonly FrameSource[];
  /** By default `timed`, which forecasts. Those that know no time only plan again. */
  readonly planner?: PlannerName;
  /** For how many seconds a goal may stay walled off. By default 120. */
  readonly patience?: number;
  /** An edited copy of the AGV program, if that is what the brick holds. */
  readonly program?: Pick<Program, "shared">;
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: TripEvent) => void;
}

export interface Trip {
  readonly arrived: boolean;
  /** Why not, if it did not arrive. */
  readonly reason?: string;
  /** If it arrived, where it stands and which way it faces, such as `3,2,N`: the start of a next trip. */
  readonly end?: string;
  readonly route: readonly Crossing[];
  /** From the start of the program until the navigator knows the outcome. */
  readonly seconds: number;
  readonly bumps: number;
  /** If there were any. */
  readonly rides?: readonly RideRecord[];
}

export interface TripOutcome extends Trip {
  /** Why the robot could not be stopped after a trip that failed. It may still be moving. */
  readonly stopFailure?: string;
}

/** As users see it, with a failure to stop as the last lines of the reason. */
export function reportOf({ stopFailure, ...trip }: TripOutcome): Trip {
  return stopFailure ? { ...trip, reason: `${trip.reason}\n${stopFailure}` } : trip;
}

export function describeArrival({ route, seconds, bumps }: Pick<Trip, "route" | "seconds" | "bumps">): string {
  return `Arrived at ${route.at(-1)} after ${seconds.toFixed(1)} s of driving, with ${counted(bumps, "bump")}.`;
}

export function speaksProtocol({ shared }: Pick<Program, "shared">): boolean {
  return AGV_VARIABLES.every((name) => shared.includes(name));
}

export function checkSpeaksProtocol({ shared }: Pick<Program, "shared">): void {
  const missing = AGV_VARIABLES.filter((name) => !shared.includes(name));
  if (missing.length === 0) return;
  throw new UserError(
    `The program exports no shared variable named ${missing.join(" or ")}. Start from a copy of agv.ts.`,
  );
}

/** Lets the dashboard watch and steer a trip, and keep what is known of the lot from one trip to the next. */
export interface TripControl {
  readonly state?: LotState;
  readonly roadMonitor?: Pick<RoadMonitor, "look" | "isSettled">;
  readonly planner?: Planner;
  /** A ride whose passenger is on board already. */
  readonly aboard?: LotRide;
  /** No order is sent ahead, so a host that vanishes leaves the robot at the very next crossing, not the one after. */
  readonly waitsAtCrossings?: boolean;
  readonly onStart?: (tracker: Tracker) => void;
}

/** Rejects if the trip cannot begin. Once it has, every ending leaves the tasks stopped and the motors braked. */
export async function guideTrip(
  brick: AgvBrick,
  lot: Lot,
  options: TripOptions,
  control: TripControl = {},
): Promise<TripOutcome> {
  const { to, rides, cameras = [], program = { shared: AGV_VARIABLES }, slot, signal, onEvent } = options;
  checkOnCrossing(lot);
  const goal = to === undefined ? undefined : findCrossing(to, lot);
  if (!goal && !rides && lot.rides.length === 0)
    throw new UserError('The robot has nowhere to go. Give it rides, or a goal such as to: "3,2".');
  for (const ride of lot.rides) checkDrivable(ride, lot);
  const planner = control.planner ?? plannerNamed(options.planner ?? "timed");
  const patienceMs = 1000 * checkPatience(options.patience ?? PATIENCE_SECONDS);
  const roadMonitor =
    control.roadMonitor ?? new RoadMonitor(cameras.length > 0 ? lot : { ...lot, cameras: [] }, cameras);
  checkSpeaksProtocol(program);
  signal?.throwIfAborted();

  try {
    await brick.start({ slot, program });
  } catch (error) {
    // The start may have got through although its reply did not.
    if (error instanceof NoReplyError) await brick.stop().catch(() => undefined);
    throw error;
  }
  const startMs = brick.now();
  const elapsedMs = (): number => brick.now() - startMs;
  const emit: EmitEvent = (event) => onEvent?.({ atMs: Math.round(elapsedMs()), ...event });
  const state = control.state ?? new LotState(lot.grid);
  const tracker = new Tracker(lot, state, emit);
  control.onStart?.(tracker);
  const context = { lot, state, tracker, planner, patienceMs, emit, waitsAtCrossings: control.waitsAtCrossings };
  const agv = new AgvClient(brick, context, roadMonitor, { slot, program, signal });
  const dispatcher = new RideDispatcher(lot, lot.rides, rides, control.aboard);

  let reason: string | undefined;
  try {
    await agv.standBy(() => roadMonitor.isSettled);
    await dispatcher.run(agv, elapsedMs, emit, goal !== undefined, signal);
    if (goal) await agv.driveTo(goal);
  } catch (error) {
    if (signal?.aborted && error === signal.reason) reason = "The trip was cancelled.";
    else if (error instanceof UserError) reason = error.message;
    else {
      await brick.stop().catch(() => undefined);
      throw error;
    }
  }
  const seconds = secondsOf(elapsedMs());
  const stopping = reason === undefined && agv.hasEnded ? Promise.resolve() : brick.stop();
  const stopFailure = await stopping.then(() => undefined, causeOf);
  const records = dispatcher.records();
  const summary = {
    route: tracker.route,
    seconds,
    bumps: tracker.bumps,
    ...(records.length > 0 && { rides: records }),
  };
  if (reason === undefined) return { arrived: true, end: placeName(tracker.place), ...summary };
  return { arrived: false, reason, stopFailure, ...summary };
}
