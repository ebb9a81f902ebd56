// Trips as the page sets them up and steers them. What is known of the roads lasts from one trip to the next.
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { Status } from "../../robot/agv-protocol.js";
import type { Pose } from "../geometry/plane.js";
import { WrongProgramError } from "../link/slots.js";
import type { TripEvent } from "../navigator/events.js";
import { LotState } from "../navigator/lot-state.js";
import { guideTrip, type TripOptions } from "../navigator/navigate.js";
import { RideQueue } from "../navigator/rides.js";
import { Router } from "../navigator/router.js";
import type { Tracker } from "../navigator/tracker.js";
import { reportOf, type Trip, type TripOutcome } from "../navigator/trip.js";
import { costsOf } from "../planning/costs.js";
import type { Planner, PlanResult, Query } from "../planning/planner.js";
import { PLANNER_NAMES, PLANNERS, type PlannerName } from "../planning/planners.js";
import type { Rig } from "../setup/rig.js";
import { believedPose, sampleTrip } from "../setup/sample-trip.js";
import type { Recorder } from "../sim/records/samples.js";
import {
  type Crossing,
  contains,
  type Heading,
  isSameCrossing,
  type Place,
  parsePlace,
  placeName,
} from "../world/grid.js";
import { checkOnCrossing, findCrossing, type Lot, parseRide } from "../world/lot.js";
import { findRoad, isWall } from "../world/road-network.js";
import { poseOf } from "../world/robots.js";
import type { Ride } from "../world/schema/world.js";
import type { BrickController } from "./brick/brick-controller.js";
import { CameraController } from "./camera-controller.js";
import type { Journal } from "./journal.js";
import type { LotDraft } from "./lot-draft.js";
import type { SearchView, State, TripView } from "./protocol.js";
import { RideList } from "./ride-list.js";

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

interface Idle {
  readonly kind: "idle";
  /** The route that the page shows has to be planned again. */
  readonly isPreviewStale: boolean;
}

interface UnderWay {
  readonly kind: "underWay";
  /** None until the robot's program has started. */
  tracker?: Tracker;
  /** Set while the trip takes more rides. */
  queue?: RideQueue;
  hold?: TripView["hold"];
}

export class TripController implements Planner {
  cameras: CameraController;
  /** Whether the robot is known to stand on the start. */
  isOnStart: boolean = true;
  rides: RideList;
  private phase: Idle | UnderWay = { kind: "idle", isPreviewStale: true };
  private state: LotState;
  private start: Place;
  /** The robot has driven, so `start` is where it has got to, and no longer the lot's. */
  private hasDriven: boolean = false;
  /** One that has been reached is kept, since a restart sets it again. */
  private destination: { readonly crossing: Crossing; readonly isReached: boolean } | undefined;
  private planner: PlannerName;
  private route: readonly Crossing[] = [];
  private search: SearchView | null = null;

  constructor(
    private readonly draft: LotDraft,
    private readonly rig: Rig,
    private readonly robot: Pick<BrickController, "place">,
    private readonly journal: Journal,
    private readonly options: TripSettings,
  ) {
    this.setGoal(options.to);
    this.planner = options.planner;
    this.rides = new RideList(options.rides);
    this.state = new LotState(draft.lot.grid);
    this.cameras = this.newCameras();
    this.start = draft.lot.robots[0].start;
  }

  get hasLeftStart(): boolean {
    return this.hasDriven || !this.isOnStart;
  }

  get knowsTime(): boolean {
    return PLANNERS[this.planner].knowsTime;
  }

  /** By the planner that is chosen just now. */
  plan(query: Query): PlanResult {
    const crossings = new Set<number>();
    const answer = PLANNERS[this.planner].plan({ ...query, onExpand: (crossing) => crossings.add(crossing) });
    this.search = { crossings: [...crossings], nodes: answer.expanded };
    return answer;
  }

  /** The lot has been changed, or its simulation restarted. A real robot stays where it is. */
  reset(staysPut: boolean): void {
    const { lot } = this.draft;
    const isInLot = (crossing: Crossing): boolean => contains(lot.grid, crossing) && !isWall(lot, crossing);
    this.state = new LotState(lot.grid);
    this.cameras = this.newCameras();
    if (!staysPut || !isInLot(this.start.crossing)) {
      this.start = lot.robots[0].start;
      this.isOnStart = !staysPut;
      this.hasDriven = false;
      this.journal.trail = [];
      this.journal.dialogue = [];
    }
    if (!staysPut) {
      this.destination &&= { ...this.destination, isReached: false };
      this.rides = this.rides.afresh();
    }
    if (this.goal && !isInLot(this.goal)) this.destination = undefined;
    this.invalidatePreview();
  }

  namePlace(crossing: string, old: string, name: string): void {
    this.rides.rename(this.draft.namePlace(crossing, old, name));
  }

  setStart(text: string): void {
    const { grid, places } = this.draft.lot;
    const start = parsePlace(text, grid, places);
    this.draft.editRobot({ start: placeName(start), at: undefined });
    this.takeLotStart(true);
  }

  /** The next trip begins where the lot has its start. `isThere` is whether the robot is known to stand there. */
  takeLotStart(isThere: boolean): void {
    this.standOn(this.draft.lot.robots[0].start);
    this.isOnStart = isThere;
    this.hasDriven = false;
  }

  /** A robot that has driven is turned where it is, and the lot keeps its start. */
  setFacing(heading: Heading): void {
    const start = { ...this.start, heading };
    if (this.hasDriven) this.standOn(start);
    else this.setStart(placeName(start));
  }

  setGoal(text: string | undefined): void {
    const crossing = text === undefined ? undefined : findCrossing(text, this.draft.lot);
    this.destination = crossing && { crossing, isReached: false };
    this.invalidatePreview();
  }

  setPlanner(planner: PlannerName): void {
    this.planner = planner;
    this.state.requestReplan();
  }

  mark(road: string, state: "blocked" | "free"): void {
    this.state.mark(findRoad(road, this.draft.lot), state);
  }

  addRide(ride: Ride): void {
    // A spare queue checks the ride before the lot or the robot gets it.
    new RideQueue(this.lotFromHere()).add(ride);
    this.draft.addRide(ride);
    this.underWay?.queue?.add(ride);
    this.rides.add(ride);
    this.invalidatePreview();
  }

  clearRides(): void {
    this.draft.removeRides(this.rides.asked);
    this.setRides([]);
  }

  setRides(rides: readonly Ride[]): void {
    this.rides.replace(rides);
    this.invalidatePreview();
  }

  checkCanGo(): void {
    checkOnCrossing(this.draft.lot);
    if (!this.goal && !this.rides.hasUnserved)
      throw new UserError("The robot has nowhere to go. Set a goal, or add a ride.");
  }

  /** Serves the rides and drives to the goal. Throws if it does not arrive, unless it is cancelled. */
  async go(program: TripOptions["program"], signal: AbortSignal): Promise<string | undefined> {
    if (!this.isOnStart) this.robot.place(this.start);
    this.journal.trail = [];
    let seconds = 0;
    let bumps = 0;
    do {
      const outcome = await this.drive(program, signal);
      const trip = reportOf(outcome);
      this.options.onTrip?.(trip);
      if (!trip.arrived && signal.aborted && !outcome.stopFailure) return undefined;
      if (!trip.arrived) throw new UserError(trip.reason);
      seconds += trip.seconds;
      bumps += trip.bumps;
      this.destination &&= { ...this.destination, isReached: true };
    } while (this.rides.hasUnserved);
    return `Arrived at ${this.start.crossing} after ${seconds.toFixed(1)} s, with ${counted(bumps, "bump")}.`;
  }

  /** During a trip, the navigator does this itself. */
  checkCameras(): void {
    if (this.underWay?.tracker) return;
    for (const it of this.cameras.look(this.rig.brick.now(), this.isOnStart ? [[this.start.crossing]] : []))
      if (it.kind === "road") this.state.see(it.road, it.state, it.sinceMs);
  }

  believedPose(): Pose {
    const { lot } = this.draft;
    const tracker = this.underWay?.tracker;
    return tracker ? believedPose(tracker, lot, this.rig.brick.now()) : poseOf(this.start, lot.spacing);
  }

  views(): Pick<State, "trip" | "roads" | "search"> {
    if (this.phase.kind === "idle") this.preview(this.phase);
    const { start, goal, planner, isOnStart } = this;
    const { tracker, hold } = this.underWay ?? {};
    const ahead = tracker ? this.route.findIndex((it) => isSameCrossing(it, tracker.place.crossing)) : 0;
    const trip: TripView = {
      ...{ start, goal, planner, isOnStart, isUnderWay: this.phase.kind === "underWay" },
      lotStart: this.hasDriven ? this.draft.lot.robots[0].start : undefined,
      hold: tracker?.status === Status.Waiting ? hold : undefined,
      planners: PLANNER_NAMES,
      rides: this.rides.views(this.draft.lot),
      route: ahead < 0 ? [] : this.route.slice(ahead),
      believed: this.believedPose(),
    };
    return { trip, roads: this.state.verdicts(this.rig.brick.now()), search: this.search };
  }

  private get goal(): Crossing | undefined {
    return this.destination?.isReached ? undefined : this.destination?.crossing;
  }

  private get underWay(): UnderWay | undefined {
    return this.phase.kind === "underWay" ? this.phase : undefined;
  }

  private invalidatePreview(): void {
    if (this.phase.kind === "idle") this.phase = { kind: "idle", isPreviewStale: true };
  }

  private newCameras(): CameraController {
    return new CameraController(this.draft.lot, this.options.usesCameras ? this.rig.cameras : []);
  }

  private standOn(start: Place): void {
    this.robot.place(start);
    this.start = start;
    this.invalidatePreview();
    this.journal.trail = [];
  }

  /** The lot, with the robot's start where the robot is. */
  private lotFromHere(): Lot {
    const { lot } = this.draft;
    return { ...lot, robots: [{ ...lot.robots[0], start: this.start, isPlacedFreely: false }] };
  }

  private preview({ isPreviewStale }: Idle): void {
    const { state, start } = this;
    if (!(state.takeReplanRequest() || isPreviewStale || state.changed.size > 0)) return;
    state.changed.clear();
    this.phase = { kind: "idle", isPreviewStale: false };
    this.route = [];
    this.search = null;
    const { lot } = this.draft;
    const nowMs = this.rig.brick.now();
    const goal = this.rides.nextStop(start.crossing, lot) ?? this.goal;
    if (!goal) return;
    const router = new Router(lot, state, this, { costs: costsOf(lot), canTurnBack: true }, goal);
    this.route = router.choose({ place: start, readyMs: nowMs, nowMs }, false).crossings ?? [];
  }

  private async drive(program: TripOptions["program"], signal: AbortSignal): Promise<TripOutcome> {
    const { draft, rig, state, cameras, options } = this;
    const lot = { ...this.lotFromHere(), rides: this.rides.takeWaiting().map((ride) => parseRide(ride, draft.lot)) };
    const aboard = this.rides.aboard && parseRide({ ...this.rides.aboard, at: 0 }, draft.lot);
    const rides = this.rides.hasUnserved ? new RideQueue(lot) : undefined;
    const phase: UnderWay = { kind: "underWay", queue: rides };
    const onEvent = (event: TripEvent): void => {
      if (event.kind === "hold" || event.kind === "order") phase.hold = "reason" in event ? event.reason : undefined;
      if (event.kind === "plan") this.route = event.route;
      if (event.kind === "idle") {
        rides?.close();
        phase.queue = undefined;
      } else this.journal.record(event);
      this.rides.advance(event);
      options.onEvent?.(event);
    };
    let stopSampling: (() => void) | undefined;
    const onStart = ([tracker]: readonly Tracker[]): void => {
      const recorders = options.recordersFor?.(lot, this.goal);
      stopSampling = recorders && sampleTrip(rig.brick, rig.simulation?.simulator.run, lot, [tracker], recorders);
      phase.tracker = tracker;
      this.hasDriven = true;
    };
    this.phase = phase;
    try {
      const { patience, slot } = options;
      const settings = { to: this.goal?.join(), rides, patience, slot, program, signal, onEvent };
      const trip = await guideTrip(rig.brick, lot, settings, {
        state,
        roadMonitor: cameras,
        planner: this,
        aboard: [aboard],
        waitsAtCrossings: options.waitsAtCrossings,
        onStart,
      });
      this.isOnStart = trip.arrived;
      return trip;
    } catch (error) {
      this.isOnStart = false;
      if (!(error instanceof WrongProgramError)) throw error;
      throw new UserError(`Slot ${error.slot} does not hold the AGV. Press Download, under Brick.`);
    } finally {
      const { tracker } = phase;
      if (tracker) this.start = { ...tracker.place, crossing: tracker.route[tracker.route.length - 1] };
      this.phase = { kind: "idle", isPreviewStale: true };
      stopSampling?.();
    }
  }
}
