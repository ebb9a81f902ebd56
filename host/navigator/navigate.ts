// Runs a trip from end to end: starts the robots, serves the rides, drives to the goal and leaves them standing.

import { UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import type { Fleet } from "../link/fleet/fleet.js";
import type { Planner } from "../planning/planner.js";
import { type PlannerName, plannerNamed } from "../planning/planners.js";
import type { TrafficPlanner } from "../planning/traffic/traffic-planner.js";
import type { FrameSource } from "../vision/frame.js";
import { RoadMonitor } from "../vision/road-monitor.js";
import { type Crossing, placeName } from "../world/grid.js";
import { checkOnCrossing, findCrossing, type Lot, type LotRide } from "../world/lot.js";
import { startAlone, startFleet } from "./crew.js";
import { type Dispatcher, nearestToFirstRide } from "./dispatcher.js";
import type { EmitEvent, TripEvent } from "./events.js";
import { checkFleet } from "./fleet/check-fleet.js";
import type { Vehicle } from "./fleet/vehicle.js";
import type { TripContext } from "./guidance.js";
import { LotState } from "./lot-state.js";
import { checkPatience, PATIENCE_SECONDS } from "./patience.js";
import { RidePool, secondsOf } from "./ride-pool.js";
import { checkDrivable, type RideQueue } from "./rides.js";
import type { AgvBrick } from "./robot-link.js";
import { Shift } from "./shift.js";
import { Tracker } from "./tracker.js";
import { type RobotTrip, shortfallOf, type TripOutcome } from "./trip.js";

/** The packaged AGV's shared variables, in its order. An edited copy may have more. */
const AGV_VARIABLES: readonly string[] = ["report", "order"];

export interface TripOptions {
  /** Where the first robot ends, after any rides: a crossing such as `3,2`, or a place. */
  readonly to?: string;
  /** More rides, which may be added on the way. */
  readonly rides?: RideQueue;
  /** One for each of the world's cameras. With none, the robot has only its bumper. */
  readonly cameras?: readonly FrameSource[];
  /** By default `timed`, which forecasts. Those that know no time only plan again. */
  readonly planner?: PlannerName;
  /** Plans a fleet's routes, in place of rcxc's own planner. Whatever it plans, no two robots are released to one crossing. */
  readonly trafficPlanner?: TrafficPlanner;
  /** By default the first ride that is due goes to the nearest free robot. */
  readonly dispatcher?: Dispatcher;
  /** For how many seconds a goal may stay walled off. By default 120. */
  readonly patience?: number;
  /** An edited copy of the AGV program, if that is what the brick holds. */
  readonly program?: Pick<Program, "shared">;
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: TripEvent) => void;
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
  /** By robot, a ride whose passenger is on board already. */
  readonly aboard?: readonly (LotRide | undefined)[];
  /** No order is sent ahead, so a host that vanishes leaves the robot at the very next crossing, not the one after. */
  readonly waitsAtCrossings?: boolean;
  readonly onStart?: (trackers: readonly Tracker[], vehicles?: readonly Vehicle[]) => void;
}

/**
 * `bricks` is a `Fleet` for a lot with several robots. Rejects if the trip cannot begin. Once it has, every ending leaves
 * the robots braked.
 */
export async function guideTrip(
  bricks: AgvBrick | Fleet,
  lot: Lot,
  options: TripOptions,
  control: TripControl = {},
): Promise<TripOutcome> {
  const { rides: queue, cameras = [], program = { shared: AGV_VARIABLES }, slot, onEvent } = options;
  const goal = checkTrip(bricks, lot, options);
  const planner = control.planner ?? plannerNamed(options.planner ?? "timed");
  const patienceMs = 1000 * checkPatience(options.patience ?? PATIENCE_SECONDS);
  const monitor = control.roadMonitor ?? new RoadMonitor(cameras.length > 0 ? lot : { ...lot, cameras: [] }, cameras);
  checkSpeaksProtocol(program);
  options.signal?.throwIfAborted();

  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(options.signal ? [options.signal] : [])]);
  const elapsedMs = (): number => bricks.now() - startMs;
  const emitFor =
    (robot: number | undefined): EmitEvent =>
    (event) =>
      onEvent?.({ atMs: Math.round(elapsedMs()), ...(robot !== undefined && { robot: robot + 1 }), ...event });
  const state = control.state ?? new LotState(lot.grid);
  const contexts = lot.robots.map((robot, number): TripContext => {
    const own = { ...lot, robots: [robot] };
    const emit = emitFor(isFleet(bricks) ? number : undefined);
    const tracker = new Tracker(own, state, emit, isFleet(bricks));
    return { lot: own, state, tracker, planner, patienceMs, emit, waitsAtCrossings: control.waitsAtCrossings };
  });
  const crew = await (isFleet(bricks)
    ? startFleet(bricks, lot, contexts, { slot, program, signal, planner: options.trafficPlanner })
    : startAlone(bricks, contexts[0], { slot, program, signal }));
  const startMs = bricks.now();
  const trackers = contexts.map(({ tracker }) => tracker);
  control.onStart?.(trackers, crew.traffic?.vehicles);

  const pool = new RidePool(
    lot,
    {
      queue,
      dispatcher: options.dispatcher ?? nearestToFirstRide,
      emit: emitFor(undefined),
      elapsedMs,
      placeOf: (robot) => trackers[robot].place.crossing,
      openLot: () => crew.traffic?.open ?? lot,
    },
    control.aboard ?? [],
  );
  const abort = (error: unknown): void => ending.abort(error);
  const shift = new Shift({
    crew,
    pool,
    queue,
    goal,
    state,
    monitor,
    emit: emitFor(undefined),
    signal,
    abort,
    elapsedMs,
  });
  let interruption: string | undefined;
  try {
    await shift.run();
  } catch (error) {
    if (options.signal?.aborted && error === options.signal.reason) interruption = "The trip was cancelled.";
    else if (error instanceof UserError) interruption = error.message;
    else {
      await crew.stop();
      throw error;
    }
  }
  const seconds = secondsOf(elapsedMs());
  // A lone robot's program has ended at its goal.
  const hasEnded = interruption === undefined && !crew.traffic && shift.clients[0].hasArrived;
  const stopFailure = hasEnded ? undefined : await crew.stop();
  const robots = trackers.map(({ route, bumps, place }, robot): RobotTrip => {
    const reason = shift.failures.get(robot);
    const vehicle = crew.traffic?.vehicles[robot];
    const isPlaced = vehicle ? vehicle.isAtRest && !vehicle.isRetired : interruption === undefined;
    return { route, bumps, ...(isPlaced && { end: placeName(place) }), ...(reason !== undefined && { reason }) };
  });
  const rides = pool.records();
  const reason = interruption ?? shortfallOf(robots, rides);
  const [{ route, end }] = robots;
  const bumps = robots.reduce((sum, robot) => sum + robot.bumps, 0);
  const summary = { route, seconds, bumps, ...(rides.length > 0 && { rides }), robots };
  return reason === undefined
    ? { arrived: true, end, ...summary }
    : { arrived: false, reason, stopFailure, ...summary };
}

const isFleet = (bricks: AgvBrick | Fleet): bricks is Fleet => "muster" in bricks;

/** Gives the goal, if there is one. */
function checkTrip(bricks: AgvBrick | Fleet, lot: Lot, { to, rides }: TripOptions): Crossing | undefined {
  if (lot.robots.length > 1 && !isFleet(bricks))
    throw new UserError(
      `The world has ${lot.robots.length} robots, and this is one brick. Pass what connectFleet() gives, or a world with one robot.`,
    );
  checkOnCrossing(lot);
  const goal = to === undefined ? undefined : findCrossing(to, lot);
  if (!goal && !rides && lot.rides.length === 0)
    throw new UserError('The robot has nowhere to go. Give it rides, or a goal such as to: "3,2".');
  for (const ride of lot.rides) checkDrivable(ride, lot);
  if (lot.robots.length > 1) checkFleet(lot, goal);
  return goal;
}
