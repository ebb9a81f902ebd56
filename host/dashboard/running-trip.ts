// One call of the navigator, from its start to where it leaves the robots.
import { UserError } from "../../common/user-error.js";
import { Status } from "../../robot/agv-protocol.js";
import type { Pose } from "../geometry/plane.js";
import { WrongProgramError } from "../link/slots.js";
import type { TripEvent } from "../navigator/events.js";
import type { Vehicle } from "../navigator/fleet/vehicle.js";
import { guideTrip, type TripControl, type TripOptions } from "../navigator/navigate.js";
import { RideQueue } from "../navigator/rides.js";
import type { Tracker } from "../navigator/tracker.js";
import type { Trip, TripOutcome } from "../navigator/trip.js";
import type { PlannerName } from "../planning/planners.js";
import { type AnyRig, robotsOf } from "../setup/rig.js";
import { believedPose, sampleTrip } from "../setup/sample-trip.js";
import type { Recorder } from "../sim/records/samples.js";
import { type Crossing, isSameCrossing } from "../world/grid.js";
import { type Lot, parseRide } from "../world/lot.js";
import type { Ride } from "../world/schema/world.js";
import type { Journal } from "./journal.js";
import type { RideList } from "./ride-list.js";
import { AT_REST, progressAfter, type ShuttleProgress } from "./shuttle-progress.js";
import type { Standing, Standings } from "./standings.js";

export interface TripSettings extends Pick<TripOptions, "to" | "patience" | "slot" | "onEvent"> {
  readonly planner: PlannerName;
  readonly rides: readonly Ride[];
  readonly usesCameras: boolean;
  /** For a host that may vanish with no time to stop the robot, as a page may. */
  readonly waitsAtCrossings?: boolean;
  readonly onTrip?: (trip: Trip) => void;
  /** Called as each trip begins. */
  readonly recordersFor?: (lot: Lot, goal: Crossing | undefined) => readonly Recorder[];
}

interface TripParts {
  readonly rig: AnyRig;
  readonly standings: Standings;
  readonly rides: RideList;
  readonly journal: Journal;
  readonly settings: TripSettings;
  readonly goal: Crossing | undefined;
  /** A lone robot's, which is shown until the navigator has planned its own. */
  readonly route: readonly Crossing[];
}

export class RunningTrip {
  /** Set while the trip takes more rides. */
  queue: RideQueue | undefined;
  private readonly lot: Lot;
  private readonly progress: ShuttleProgress[];
  /** None until the robots' programs have started. */
  private trackers: readonly Tracker[] = [];
  private vehicles: readonly Vehicle[] = [];
  private startMs: number | undefined;

  constructor(private readonly parts: TripParts) {
    const { standings, rides, route } = parts;
    const { lot } = standings;
    this.lot = { ...lot, rides: rides.takeWaiting().map((ride) => parseRide(ride, lot)) };
    this.queue = rides.hasUnserved ? new RideQueue(this.lot) : undefined;
    this.progress = lot.robots.map(() => ({ ...AT_REST, route }));
  }

  get hasStarted(): boolean {
    return this.startMs !== undefined;
  }

  get elapsedMs(): number {
    return this.nowMs - (this.startMs ?? this.nowMs);
  }

  believedPose(robot: number): Pose | undefined {
    const tracker = this.trackers.at(robot);
    return tracker && believedPose(tracker, this.lot, this.nowMs);
  }

  progressOf(robot: number): ShuttleProgress {
    const progress = this.progress[robot];
    const tracker = this.trackers.at(robot);
    const vehicle = this.vehicles.at(robot);
    if (vehicle) return { ...progress, route: vehicle.route, reserved: vehicle.holds };
    const ahead = tracker ? progress.route.findIndex((it) => isSameCrossing(it, tracker.place.crossing)) : 0;
    const hold = tracker?.status === Status.Waiting ? progress.hold : undefined;
    return { ...AT_REST, route: ahead < 0 ? [] : progress.route.slice(ahead), hold };
  }

  async run(options: Pick<TripOptions, "program" | "signal">, control: TripControl): Promise<TripOutcome> {
    const { lot, parts } = this;
    const { rig, standings, rides, goal } = parts;
    const { patience, slot, waitsAtCrossings, recordersFor } = parts.settings;
    const aboard = lot.robots
      .map((_, robot) => rides.aboard(robot))
      .map((it) => it && parseRide({ ...it, at: 0 }, lot));
    let stopSampling: (() => void) | undefined;
    const onStart = (trackers: readonly Tracker[], vehicles: readonly Vehicle[] = []): void => {
      const recorders = recordersFor?.(lot, goal);
      stopSampling = recorders && sampleTrip(robotsOf(rig), rig.simulation?.simulator.run, lot, trackers, recorders);
      this.trackers = trackers;
      this.vehicles = vehicles;
      this.startMs = this.nowMs;
      standings.all = standings.all.map((standing) => ({ ...standing, hasDriven: true }));
    };
    const onEvent = (event: TripEvent): void => this.follow(event);
    let outcome: TripOutcome | undefined;
    try {
      const settings = { ...options, to: goal?.join(), rides: this.queue, patience, slot, onEvent };
      outcome = await guideTrip(robotsOf(rig), lot, settings, { ...control, aboard, waitsAtCrossings, onStart });
      return outcome;
    } catch (error) {
      if (!(error instanceof WrongProgramError)) throw error;
      throw new UserError(`Slot ${error.slot} does not hold the AGV. Press Download, under Brick.`);
    } finally {
      // No wheel turns in a roll call.
      if (this.hasStarted) standings.all = this.trackers.map((_, robot) => this.standingOf(robot, outcome));
      else if (!rig.fleet) standings.setOnStarts(false);
      if (rig.fleet) rides.endShift(this.elapsedMs);
      stopSampling?.();
    }
  }

  private get nowMs(): number {
    return robotsOf(this.parts.rig).now();
  }

  private follow(event: TripEvent): void {
    const { rig, rides, journal, settings } = this.parts;
    const robot = (event.robot ?? 1) - 1;
    this.progress[robot] = progressAfter(this.progress[robot], event);
    if (event.kind !== "idle") journal.record(event);
    else if (!rig.fleet || event.atMs >= rides.lastDueMs) this.closeQueue();
    rides.advance(event);
    settings.onEvent?.(event);
  }

  private closeQueue(): void {
    this.queue?.close();
    this.queue = undefined;
  }

  private standingOf(robot: number, outcome: TripOutcome | undefined): Standing {
    const { place, route } = this.trackers[robot];
    const vehicle = this.vehicles.at(robot);
    const isOnStart = vehicle ? vehicle.isAtRest && !vehicle.isRetired : outcome?.arrived === true;
    const start = { ...place, crossing: route[route.length - 1] };
    return { start, isOnStart, hasDriven: true, between: vehicle?.path(this.nowMs) };
  }
}
