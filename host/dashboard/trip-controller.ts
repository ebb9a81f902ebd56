// Trips as the page sets them up and steers them. What is known of the roads lasts from one trip to the next.
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { Status } from "../../robot/agv-protocol.js";
import type { Pose } from "../geometry/plane.js";
import { WrongProgramError } from "../link/connected-brick.js";
import type { TripEvent } from "../navigator/events.js";
import { LotState } from "../navigator/lot-state.js";
import { guideTrip, type NavigateOptions, type Trip } from "../navigator/navigate.js";
import { RideQueue } from "../navigator/rides.js";
import { Router } from "../navigator/router.js";
import type { Tracker } from "../navigator/tracker.js";
import { costsOf } from "../planning/costs.js";
import type { Answer, Planner, Query } from "../planning/planner.js";
import { PLANNER_NAMES, PLANNERS, type PlannerName } from "../planning/planners.js";
import {
  type Crossing,
  contains,
  type Heading,
  isSameCrossing,
  type Place,
  parsePlace,
  placeName,
} from "../world/grid.js";
import { checkOnCrossing, findCrossing, parseRide } from "../world/lot.js";
import { findRoad, isWall } from "../world/road-network.js";
import { poseOf } from "../world/robots.js";
import type { Ride, World } from "../world/schema/world.js";
import { CameraController } from "./camera-controller.js";
import type { Journal } from "./journal.js";
import type { LotDraft } from "./lot-draft.js";
import type { SearchView, State, TripView } from "./protocol.js";
import { RideList } from "./ride-list.js";
import type { Rig } from "./rigs/rig.js";

export interface TripOptions extends Pick<NavigateOptions, "to" | "patience" | "slot" | "onEvent"> {
  readonly planner: PlannerName;
  readonly rides: readonly Ride[];
  readonly usesCameras: boolean;
  readonly onTrip?: (trip: Trip) => void;
}

export class TripController implements Planner {
  cameras: CameraController;
  search: SearchView | null = null;
  /** Whether the robot is known to stand on the start. */
  isOnStart: boolean = true;
  rides: RideList;
  private state: LotState;
  private start: Place;
  /** The robot has driven, so `start` is where it has got to, and no longer the lot's. */
  private hasDriven: boolean = false;
  private goal: Crossing | undefined;
  /** For a restart, which sets the same errand again. */
  private reachedGoal: Crossing | undefined;
  private planner: PlannerName;
  private route: readonly Crossing[] = [];
  private isPreviewDue: boolean = true;
  private isUnderWay: boolean = false;
  private hold: TripView["hold"];
  private tracker: Tracker | undefined;
  /** That of the present trip, while it takes more. */
  private queue: RideQueue | undefined;

  constructor(
    private readonly draft: LotDraft,
    private readonly rig: Rig,
    private readonly journal: Journal,
    private readonly options: TripOptions,
  ) {
    this.goal = options.to === undefined ? undefined : findCrossing(options.to, draft.lot);
    [this.planner, this.rides] = [options.planner, new RideList(options.rides)];
    [this.state, this.cameras, this.start] = this.afresh();
  }

  get knowsTime(): boolean {
    return PLANNERS[this.planner].knowsTime;
  }

  /** By the planner that is chosen just now. */
  plan(query: Query): Answer {
    const crossings = new Set<number>();
    const answer = PLANNERS[this.planner].plan({ ...query, onExpand: (crossing) => crossings.add(crossing) });
    this.search = { crossings: [...crossings], nodes: answer.expanded };
    return answer;
  }

  /** The lot has been changed, or its simulation restarted. A real robot stays where it is. */
  reset(staysPut: boolean): void {
    const { lot } = this.draft;
    const isInLot = (crossing: Crossing): boolean => contains(lot.grid, crossing) && !isWall(lot, crossing);
    const { start } = this;
    [this.state, this.cameras, this.start] = this.afresh();
    if (staysPut && isInLot(start.crossing)) this.start = start;
    else {
      this.isOnStart = !staysPut;
      this.hasDriven = false;
      this.journal.trail = [];
      this.journal.dialogue = [];
    }
    if (!staysPut) [this.goal, this.rides] = [this.goal ?? this.reachedGoal, this.rides.afresh()];
    if (this.goal && !isInLot(this.goal)) this.goal = undefined;
    this.isPreviewDue = true;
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
    this.goal = text === undefined ? undefined : findCrossing(text, this.draft.lot);
    [this.reachedGoal, this.isPreviewDue] = [undefined, true];
  }

  setPlanner(planner: PlannerName): void {
    this.planner = planner;
    this.state.callForPlan();
  }

  mark(road: string, state: "blocked" | "free"): void {
    this.state.mark(findRoad(road, this.draft.lot), state);
  }

  addRide(ride: Ride): void {
    // A queue of its own refuses a ride before the lot or the robot has heard of it.
    new RideQueue(this.worldFromHere()).add(ride);
    this.draft.addRide(ride);
    this.queue?.add(ride);
    this.rides.add(ride);
    this.isPreviewDue = true;
  }

  clearRides(): void {
    this.draft.removeRides(this.rides.asked);
    this.setRides([]);
  }

  setRides(rides: readonly Ride[]): void {
    this.rides.replace(rides);
    this.isPreviewDue = true;
  }

  checkErrand(): void {
    checkOnCrossing(this.draft.lot);
    if (!this.goal && !this.rides.hasUnserved)
      throw new UserError("The robot has nowhere to go. Set a goal, or add a ride.");
  }

  /** Serves the rides and drives to the goal. Throws if it does not arrive, unless it is cancelled. */
  async go(program: NavigateOptions["program"], signal: AbortSignal): Promise<string | undefined> {
    if (!this.isOnStart) this.rig.place(this.start);
    this.journal.trail = [];
    let [seconds, bumps] = [0, 0];
    do {
      const trip = await this.drive(program, signal);
      this.options.onTrip?.(trip);
      if (!trip.arrived && signal.aborted && !trip.reason?.includes("\n")) return undefined;
      if (!trip.arrived) throw new UserError(trip.reason);
      [seconds, bumps] = [seconds + trip.seconds, bumps + trip.bumps];
      [this.reachedGoal, this.goal] = [this.goal ?? this.reachedGoal, undefined];
    } while (this.rides.hasUnserved);
    return `Arrived at ${this.start.crossing} after ${seconds.toFixed(1)} s, with ${counted(bumps, "bump")}.`;
  }

  /** Between trips, nobody else looks through the cameras. */
  keepWatch(): void {
    if (this.tracker) return;
    for (const it of this.cameras.look(this.rig.brick.now(), this.isOnStart ? [this.start.crossing] : []))
      if (it.kind === "road") this.state.see(it.road, it.state, it.sinceMs);
  }

  believedPose(): Pose {
    const { spacing } = this.draft.lot;
    if (!this.tracker) return poseOf(this.start, spacing);
    const { column, row, heading } = this.tracker.estimate(this.rig.brick.now());
    return poseOf({ crossing: [column, row], heading }, spacing);
  }

  views(): Pick<State, "trip" | "roads" | "search"> {
    if (!this.isUnderWay) this.preview();
    const { start, goal, planner, isOnStart, isUnderWay, tracker } = this;
    const ahead = tracker ? this.route.findIndex((it) => isSameCrossing(it, tracker.place.crossing)) : 0;
    const trip: TripView = {
      ...{ start, goal, planner, isOnStart, isUnderWay },
      lotStart: this.hasDriven ? this.draft.lot.robots[0].start : undefined,
      hold: tracker?.status === Status.Waiting ? this.hold : undefined,
      planners: PLANNER_NAMES,
      rides: this.rides.views(this.draft.lot),
      route: ahead < 0 ? [] : this.route.slice(ahead),
      believed: this.believedPose(),
    };
    return { trip, roads: this.state.verdicts(this.rig.brick.now()), search: this.search };
  }

  private afresh(): [LotState, CameraController, Place] {
    const { lot } = this.draft;
    const sources = this.options.usesCameras ? this.rig.cameras : [];
    return [new LotState(lot.grid), new CameraController(lot, sources), lot.robots[0].start];
  }

  private standOn(start: Place): void {
    this.rig.place(start);
    this.start = start;
    this.isPreviewDue = true;
    this.journal.trail = [];
  }

  /** The lot, with the robot's start where the robot is. */
  private worldFromHere(): World {
    const [first = {}] = this.draft.world.robots ?? [];
    return { ...this.draft.world, robots: [{ ...first, start: placeName(this.start), at: undefined }] };
  }

  private preview(): void {
    const { state, start } = this;
    if (!(state.takeCallForPlan() || this.isPreviewDue || state.changed.size > 0)) return;
    state.changed.clear();
    [this.isPreviewDue, this.route, this.search] = [false, [], null];
    const [{ lot }, nowMs] = [this.draft, this.rig.brick.now()];
    const goal = this.rides.nextStop(start.crossing, lot) ?? this.goal;
    if (!goal) return;
    const router = new Router(lot, state, this, { costs: costsOf(lot), canTurnBack: true }, goal);
    this.route = router.choose({ place: start, readyMs: nowMs, nowMs }, false).crossings ?? [];
  }

  private async drive(program: NavigateOptions["program"], signal: AbortSignal): Promise<Trip> {
    const { draft, rig, state, cameras, options } = this;
    const world = { ...this.worldFromHere(), rides: this.rides.takeWaiting() };
    const aboard = this.rides.aboard && parseRide({ ...this.rides.aboard, at: 0 }, draft.lot);
    const rides = this.rides.hasUnserved ? new RideQueue(world) : undefined;
    const onEvent = (event: TripEvent): void => {
      if (event.kind === "hold" || event.kind === "order") this.hold = "reason" in event ? event.reason : undefined;
      if (event.kind === "plan") this.route = event.route;
      if (event.kind === "idle") {
        rides?.close();
        this.queue = undefined;
      } else this.journal.tell(event);
      this.rides.hear(event);
      options.onEvent?.(event);
    };
    const onStart = (tracker: Tracker): void => {
      this.tracker = tracker;
      this.hasDriven = true;
    };
    [this.queue, this.isUnderWay, this.hold] = [rides, true, undefined];
    try {
      const { patience, slot } = options;
      const settings = { world, to: this.goal?.join(), rides, patience, slot, program, signal, onEvent };
      const trip = await guideTrip(rig.brick, settings, { state, lookout: cameras, planner: this, aboard, onStart });
      this.isOnStart = trip.arrived;
      return trip;
    } catch (error) {
      this.isOnStart = false;
      if (!(error instanceof WrongProgramError)) throw error;
      throw new UserError(`Slot ${error.slot} does not hold the AGV. Press Download, under Brick.`);
    } finally {
      const { tracker } = this;
      if (tracker) this.start = { ...tracker.place, crossing: tracker.route[tracker.route.length - 1] };
      [this.tracker, this.queue, this.isUnderWay, this.isPreviewDue] = [undefined, undefined, false, true];
    }
  }
}
