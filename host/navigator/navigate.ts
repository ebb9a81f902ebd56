// Runs a trip from end to end: starts the AGV program, serves the rides, drives to the goal and leaves the robot standing.

import { causeOf, UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { NoReplyError } from "../link/problems.js";
import type { Planner } from "../planning/planner.js";
import { type PlannerName, plannerNamed } from "../planning/planners.js";
import type { FrameSource } from "../vision/frame.js";
import { RoadMonitor } from "../vision/road-monitor.js";
import { type Crossing, placeName } from "../world/grid.js";
import { checkOnCrossing, findCrossing, type LotRide, parseLot } from "../world/lot.js";
import type { World } from "../world/schema/world.js";
import type { EmitEvent, TripEvent } from "./events.js";
import { LotState } from "./lot-state.js";
import { checkPatience, PATIENCE_SECONDS } from "./patience.js";
import { checkDrivable, type RideQueue } from "./rides.js";
import { type RideRecord, Service, secondsOf } from "./service.js";
import { type Guided, Shuttle } from "./shuttle.js";
import { Tracker } from "./tracker.js";

/** The packaged AGV's shared variables, in its order. An edited copy may have more. */
const AGV_VARIABLES: readonly string[] = ["report", "order"];

export interface NavigateOptions {
  /** The lot, with the robot's start and calibration, and the first rides. Its cars are not looked at. */
  readonly world?: World;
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

/**
 * Guides the AGV program on `brick` through its rides and to its goal. Rejects if the trip cannot begin. Once it has,
 * every ending leaves the tasks stopped and the motors braked.
 */
export function navigate(brick: Guided, options: NavigateOptions): Promise<Trip> {
  return guideTrip(brick, options, {});
}

/** @internal For whoever watches and steers a trip, and keeps what is known of the lot from one to the next. */
export interface TripControl {
  readonly state?: LotState;
  readonly lookout?: Pick<RoadMonitor, "look" | "isSettled">;
  readonly planner?: Planner;
  /** A ride whose passenger is on board already. */
  readonly aboard?: LotRide;
  readonly onStart?: (tracker: Tracker) => void;
}

/** @internal */
export async function guideTrip(brick: Guided, options: NavigateOptions, helm: TripControl): Promise<Trip> {
  const { world = {}, to, rides, cameras = [], program = { shared: AGV_VARIABLES }, slot, signal, onEvent } = options;
  const lot = parseLot(world);
  checkOnCrossing(lot);
  const goal = to === undefined ? undefined : findCrossing(to, lot);
  if (!goal && !rides && lot.rides.length === 0)
    throw new UserError('The robot has nowhere to go. Give it rides, or a goal such as to: "3,2".');
  for (const ride of lot.rides) checkDrivable(ride, lot);
  const planner = helm.planner ?? plannerNamed(options.planner ?? "timed");
  const patienceMs = 1000 * checkPatience(options.patience ?? PATIENCE_SECONDS);
  const lookout = helm.lookout ?? new RoadMonitor(cameras.length > 0 ? lot : { ...lot, cameras: [] }, cameras);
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
  const tell: EmitEvent = (happening) => onEvent?.({ atMs: Math.round(elapsedMs()), ...happening });
  const state = helm.state ?? new LotState(lot.grid);
  const tracker = new Tracker(lot, state, tell);
  helm.onStart?.(tracker);
  const shuttle = new Shuttle(brick, { lot, state, tracker, planner, patienceMs, tell }, lookout, {
    slot,
    program,
    signal,
  });
  const service = new Service(lot, lot.rides, rides, helm.aboard);

  let reason: string | undefined;
  try {
    await shuttle.prepare();
    await service.run(shuttle, elapsedMs, tell, goal !== undefined, signal);
    if (goal) await shuttle.driveTo(goal);
  } catch (error) {
    if (signal?.aborted && error === signal.reason) reason = "The trip was cancelled.";
    else if (error instanceof UserError) reason = error.message;
    else {
      await brick.stop().catch(() => undefined);
      throw error;
    }
  }
  const seconds = secondsOf(elapsedMs());
  const stopping = reason === undefined && shuttle.hasEnded ? Promise.resolve() : brick.stop();
  const warning = await stopping.then(() => undefined, causeOf);
  const records = service.records();
  const summary = {
    route: tracker.route,
    seconds,
    bumps: tracker.bumps,
    ...(records.length > 0 && { rides: records }),
  };
  if (reason === undefined) return { arrived: true, end: placeName(tracker.place), ...summary };
  return { arrived: false, reason: warning ? `${reason}\n${warning}` : reason, ...summary };
}
