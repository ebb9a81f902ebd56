// Trips as the page sets them up and steers them. What is known of the roads lasts from one trip to the next.
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import type { Pose } from "../geometry/plane.js";
import { checkFleet } from "../navigator/fleet/check-fleet.js";
import { LotState } from "../navigator/lot-state.js";
import type { TripOptions } from "../navigator/navigate.js";
import { RideQueue } from "../navigator/rides.js";
import { Router } from "../navigator/router.js";
import { reportOf, type TripOutcome } from "../navigator/trip.js";
import { costsOf } from "../planning/costs.js";
import { PLANNER_NAMES, type PlannerName } from "../planning/planners.js";
import { type AnyRig, robotsOf } from "../setup/rig.js";
import { type Crossing, contains } from "../world/grid.js";
import { checkOnCrossing, findCrossing } from "../world/lot.js";
import { findRoad, isWall } from "../world/road-network.js";
import { poseOf } from "../world/robots.js";
import type { Ride } from "../world/schema/world.js";
import type { BrickController } from "./brick/brick-controller.js";
import { CameraController } from "./camera-controller.js";
import { ChosenPlanner } from "./chosen-planner.js";
import type { Journal } from "./journal.js";
import type { LotDraft } from "./lot-draft.js";
import type { State, TripView } from "./protocol.js";
import { endsIn } from "./ride-ends.js";
import { RideList } from "./ride-list.js";
import { RunningTrip, type TripSettings } from "./running-trip.js";
import { AT_REST, type ShuttleProgress } from "./shuttle-progress.js";
import { Standings } from "./standings.js";

export class TripController {
  readonly standings: Standings;
  cameras: CameraController;
  rides: RideList;
  /** The robot of a fleet that is looked at, and whose start the page sets. */
  focus: number = 0;
  /** The trip that was last cancelled, until its stop has been reported. */
  cancelled: TripOutcome | undefined;
  private readonly planner: ChosenPlanner;
  private running: RunningTrip | undefined;
  private state: LotState;
  /** One that has been reached is kept, since a restart sets it again. */
  private destination: { readonly crossing: Crossing; readonly isReached: boolean } | undefined;
  /** The route that a lone robot would take. None if it has to be planned again. */
  private preview: readonly Crossing[] | undefined;
  /** By robot, why it has dropped out of the last shift. */
  private dropouts: readonly (string | undefined)[] = [];

  constructor(
    private readonly draft: LotDraft,
    private readonly rig: AnyRig,
    bricks: Pick<BrickController, "place">,
    private readonly journal: Journal,
    private readonly settings: TripSettings,
  ) {
    this.setGoal(settings.to);
    this.planner = new ChosenPlanner(settings.planner);
    this.rides = new RideList(settings.rides);
    this.state = new LotState(draft.lot.grid);
    this.cameras = this.newCameras();
    this.standings = new Standings(draft, bricks, rig.fleet !== undefined);
  }

  /** The lot has been changed, or its simulation restarted. A real robot stays where it is. */
  reset(staysPut: boolean): void {
    const { lot } = this.draft;
    const isInLot = (crossing: Crossing): boolean => contains(lot.grid, crossing) && !isWall(lot, crossing);
    this.state = new LotState(lot.grid);
    this.cameras = this.newCameras();
    if (this.standings.reset(staysPut, isInLot)) this.journal.clear();
    if (!staysPut) {
      this.destination &&= { ...this.destination, isReached: false };
      this.rides = this.rides.afresh();
      this.dropouts = [];
      this.cancelled = undefined;
    }
    if (this.goal && !isInLot(this.goal)) this.destination = undefined;
    this.preview = undefined;
  }

  /** Call it when a start has been moved or turned. */
  noteNewStart(): void {
    this.preview = undefined;
    this.journal.trail = [];
  }

  setGoal(text: string | undefined): void {
    const crossing = text === undefined ? undefined : findCrossing(text, this.draft.lot);
    this.destination = crossing && { crossing, isReached: false };
    this.preview = undefined;
  }

  setPlanner(planner: PlannerName): void {
    this.planner.name = planner;
    this.state.requestReplan();
  }

  mark(road: string, state: "blocked" | "free"): void {
    this.state.mark(findRoad(road, this.draft.lot), state);
  }

  addRide(ride: Ride): void {
    // A spare queue checks the ride before the lot or the robot gets it.
    new RideQueue(this.standings.lot).add(ride);
    this.draft.addRide(ride);
    this.running?.queue?.add(ride);
    this.rides.add(ride);
    this.preview = undefined;
  }

  setRides(rides: readonly Ride[]): void {
    this.rides.replace(rides);
    this.preview = undefined;
  }

  checkCanGo(): void {
    const { rig, standings } = this;
    checkOnCrossing(this.draft.lot);
    if (!this.goal && !this.rides.hasUnserved)
      throw new UserError(`The ${rig.fleet ? "robots have" : "robot has"} nowhere to go. Set a goal, or add a ride.`);
    if (!rig.fleet) return;
    checkFleet({ ...standings.lot, rides: [] }, this.goal);
    // A robot that is not where it is believed to be would drive into the crossings of others.
    if (!rig.simulation && !standings.areOnStarts)
      throw new UserError('Put each robot where the list says, and press "They are in place" first.');
  }

  /** Serves the rides and drives to the goal. Throws if it does not arrive, unless it is cancelled. */
  async go(program: TripOptions["program"], signal: AbortSignal): Promise<string | undefined> {
    const { standings, rig } = this;
    standings.placeStrays();
    if (rig.fleet) standings.setOnStarts(true);
    this.journal.trail = [];
    let [seconds, bumps, served] = [0, 0, 0];
    do {
      const outcome = await this.drive({ program, signal });
      const trip = reportOf(outcome);
      this.settings.onTrip?.(trip);
      if (signal.aborted) this.cancelled = outcome;
      if (!trip.arrived && signal.aborted && !outcome.stopFailure) return undefined;
      if (!trip.arrived) throw new UserError(trip.reason);
      seconds += trip.seconds;
      bumps += trip.bumps;
      served += trip.rides?.length ?? 0;
      this.destination &&= { ...this.destination, isReached: true };
    } while (this.rides.hasUnserved);
    const figures = `after ${seconds.toFixed(1)} s, with ${counted(bumps, "bump")}`;
    if (rig.fleet && served > 0) return `The shift has ended ${figures}: ${counted(served, "ride")} served.`;
    return `${rig.fleet ? "#1 has arrived" : "Arrived"} at ${standings.all[0].start.crossing} ${figures}.`;
  }

  /** Call it ten times a second. During a trip, the navigator looks through the cameras itself. */
  sample(): void {
    if (this.running?.hasStarted) return;
    for (const it of this.cameras.look(this.nowMs, this.standings.paths))
      if (it.kind === "road") this.state.see(it.road, it.state, it.sinceMs);
  }

  believedPose(robot: number = this.focus): Pose {
    return this.running?.believedPose(robot) ?? poseOf(this.standings.all[robot].start, this.draft.lot.spacing);
  }

  views(): Pick<State, "trip" | "roads" | "search"> {
    const { running, standings, focus, goal, planner } = this;
    const isFleet = this.rig.fleet !== undefined;
    const progressOf = (robot: number): ShuttleProgress =>
      running?.progressOf(robot) ?? { ...AT_REST, route: this.previewed(), out: this.dropouts.at(robot) };
    const robots = standings.all.map((_, it) => ({
      ...standings.view(it),
      ...progressOf(it),
      believed: this.believedPose(it),
    }));
    const { route, hold, believed } = robots[focus];
    const trip: TripView = {
      ...standings.view(focus),
      ...{ goal, route, believed, planner: planner.name, planners: PLANNER_NAMES, isUnderWay: running !== undefined },
      rides: this.rides.views(endsIn(this.draft.lot), isFleet ? (running?.elapsedMs ?? 0) : undefined),
      ...(isFleet ? { fleet: { focus, robots, isCallingRoll: running?.hasStarted === false } } : { hold }),
    };
    return { trip, roads: this.state.verdicts(this.nowMs), search: isFleet ? null : planner.search };
  }

  private get goal(): Crossing | undefined {
    return this.destination?.isReached ? undefined : this.destination?.crossing;
  }

  private get nowMs(): number {
    return robotsOf(this.rig).now();
  }

  private newCameras(): CameraController {
    return new CameraController(this.draft.lot, this.settings.usesCameras ? this.rig.cameras : []);
  }

  /** A fleet's routes depend on who takes which ride, so it has none before it sets out. */
  private previewed(): readonly Crossing[] {
    const { state, planner, nowMs } = this;
    if (this.rig.fleet) return [];
    if (!state.takeReplanRequest() && this.preview && state.changed.size === 0) return this.preview;
    state.changed.clear();
    planner.search = null;
    const { lot } = this.draft;
    const [{ start: place }] = this.standings.all;
    const goal = this.rides.nextStop(place.crossing, endsIn(lot)) ?? this.goal;
    const router = goal && new Router(lot, state, planner, { costs: costsOf(lot), canTurnBack: true }, goal);
    this.preview = router?.choose({ place, readyMs: nowMs, nowMs }, false).crossings ?? [];
    return this.preview;
  }

  private async drive(options: Pick<TripOptions, "program" | "signal">): Promise<TripOutcome> {
    const { rig, standings, rides, journal, settings, goal, state, planner } = this;
    const running = new RunningTrip({ rig, standings, rides, journal, settings, goal, route: this.preview ?? [] });
    this.running = running;
    this.cancelled = undefined;
    try {
      return await running.run(options, { state, planner, roadMonitor: this.cameras });
    } finally {
      this.dropouts = standings.all.map((_, robot) => running.progressOf(robot).out);
      this.running = this.preview = undefined;
    }
  }
}
