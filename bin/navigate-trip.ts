// One trip of `rcxc navigate`, simulated or real: its dialogue, its records and its result.
import { describeEvent } from "../host/navigator/dialogue.js";
import type { TripEvent } from "../host/navigator/events.js";
import { guideTrip, type TripOptions } from "../host/navigator/navigate.js";
import type { Tracker } from "../host/navigator/tracker.js";
import { reportOf, type Trip } from "../host/navigator/trip.js";
import { sampleTrip } from "../host/setup/sample-trip.js";
import { judgeTrip } from "../host/setup/simulated-shift.js";
import { type Log, poseLines } from "../host/sim/records/log-lines.js";
import { isClosedAt } from "../host/world/closures.js";
import type { Crossing, Road } from "../host/world/grid.js";
import type { Lot } from "../host/world/lot.js";
import type { GuidedRig } from "./agv-rig.js";
import { printerFor, tripLog } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";
import { fail, printJson } from "./output.js";
import { readRides } from "./ride-input.js";
import type { RunFiles } from "./run-files.js";
import { describeEnds, describeRides, describeSuccess, drawRoutes } from "./trip-text.js";

export interface TripJob {
  /** With the seed's rides and cars. */
  readonly lot: Lot;
  readonly goal: Crossing | undefined;
  readonly options: Pick<TripOptions, "to" | "rides" | "planner" | "patience" | "slot">;
  readonly files: RunFiles;
  readonly flags: SharedFlags;
}

export interface DrivenTrip {
  readonly trip: Trip;
  readonly bumped: readonly Road[];
}

export async function driveTrip(job: TripJob, rig: GuidedRig, log: Log | undefined): Promise<DrivenTrip> {
  const { lot, files, flags } = job;
  const { robots, cameras, program, simulator } = rig;
  const say = printerFor(flags);
  const logged = log && tripLog(log);
  const recorders = [...files.recorders, ...(logged ? [poseLines(logged.log, lot, simulator !== undefined)] : [])];
  const bumped: Road[] = [];
  let stopSampling: (() => void) | undefined;
  const onStart = (trackers: readonly Tracker[]): void => {
    if (recorders.length > 0) stopSampling = sampleTrip(robots, simulator?.run, lot, trackers, recorders);
  };
  const onEvent = (event: TripEvent): void => {
    logged?.log(event);
    if (event.kind === "bump") bumped.push(event.road);
    const line = describeEvent(event);
    if (line) say(line);
  };
  const stopReading = job.options.rides && readRides(job.options.rides);
  const options = { ...job.options, cameras, program, signal: interruptSignal(), onEvent };
  const outcome = await guideTrip(robots, lot, options, { onStart }).finally(() => {
    if (stopReading?.()) process.exitCode = 1;
    stopSampling?.();
  });
  const trip = simulator ? judgeTrip(reportOf(outcome), simulator.engine) : reportOf(outcome);
  logged?.onTrip(trip);
  return { trip, bumped };
}

export function reportTrip({ lot, goal, files, flags }: TripJob, { trip, bumped }: DrivenTrip): void {
  const say = printerFor(flags);
  const simulated = flags.port === undefined;
  const isFleet = lot.robots.length > 1;
  if (flags.json) printJson({ simulated, ...trip });
  else {
    const parked = simulated ? lot.cars.filter((stay) => isClosedAt(stay, 1000 * trip.seconds)) : [];
    const maps = drawRoutes(lot, trip, goal, [...parked.map(({ road }) => road), ...bumped]);
    if (maps) say(maps);
  }
  if (trip.rides) say(describeRides(trip.rides, isFleet));
  if (trip.arrived) say(describeSuccess(trip));
  else fail(trip.reason ?? "");
  if (isFleet) say(describeEnds(trip));
  else if (trip.arrived && !simulated) say(`A next trip starts with --from ${trip.end}`);
  const goalPoint = goal && { x: goal[0] * lot.spacing, y: goal[1] * lot.spacing };
  files.save({ caption: trip.reason ?? describeSuccess(trip), goal: goalPoint });
}
