// Tracks the robot's place from its reports alone, and remembers which orders it may yet obey.
import { UserError } from "../../common/user-error.js";
import { Action, nextStop, type Report, Status } from "../../robot/agv-protocol.js";
import type { Order } from "../link/fleet/fleet.js";
import { costsOf } from "../planning/costs.js";
import { type Costs, QUARTER_TURNS } from "../planning/planner.js";
import {
  type Crossing,
  type Heading,
  isSameCrossing,
  neighbour,
  type Place,
  type Road,
  roadName,
  turned,
} from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { EmitEvent } from "./events.js";
import { implausibleLeg, lost, notStarted, stuck, type TripFailure } from "./failures.js";
import { LegCheck } from "./leg-check.js";
import { type Leg, LegLog, learntCosts } from "./legs.js";
import type { LotState } from "./lot-state.js";

/** By the number of quarter turns to the left. */
export const TURNS: readonly Action[] = [Action.Straight, Action.Left, Action.Back, Action.Right];
/** On a shorter road, a program that only counts crossings turns round at a car and takes the tape behind for its line. */
const MIN_SPACING_TO_TURN_BACK = 480;
/** From a car back to the crossing, once the robot has turned round. */
const WAY_BACK_SHARE = 0.3;
/** A camera's picture may be this old, and still show the robot on the road that it has left. */
const CAMERA_LAG_MS = 1500;

export const turnMs = ({ turn }: Costs, quartersLeft: number): number => turn * QUARTER_TURNS[quartersLeft];

/** What the robot is doing. A `road` leads to the tracker's `place`, where the robot is due at `dueMs`. */
type Motion =
  | { readonly kind: "atCrossing" }
  | { readonly kind: "atObstacle"; readonly road: Road }
  | { readonly kind: "driving" | "returning"; readonly road: Road; readonly dueMs: number };

export class Tracker {
  /** The crossings passed. Coming back to one from an obstacle does not list it again. */
  readonly route: Crossing[];
  costs: Costs;
  bumps: number = 0;
  stop: number = 0;
  status: Status | undefined;
  /** The next crossing that the robot comes to, or the one where it stands, and its heading there. */
  place: Place;
  /** The program has said that it measures its own roads and turns. */
  checksItself: boolean = false;
  private motion: Motion = { kind: "atCrossing" };
  private lastRoad: { readonly road: Road; readonly leftMs: number } | undefined;
  /** The orders sent for the present stop. The robot may obey one before its replacement arrives. */
  private readonly sent = new Set<Action>();
  private readonly log = new LegLog();
  private readonly check: LegCheck;

  /** With `learnsPace`, its `costs` follow the times that its legs take. */
  constructor(
    private readonly lot: Lot,
    private readonly state: LotState,
    private readonly emit: EmitEvent,
    private readonly learnsPace: boolean = false,
  ) {
    this.place = lot.robots[0].start;
    this.route = [this.place.crossing];
    this.costs = costsOf(lot);
    this.check = new LegCheck(lot, () => this.checksItself);
  }

  get isDriving(): boolean {
    return this.status === Status.Driving || this.status === Status.Delayed;
  }

  /** The present stop is an obstacle, from which the robot can only turn back to `place`. */
  get atObstacle(): boolean {
    return this.motion.kind === "atObstacle";
  }

  get canTurnBack(): boolean {
    return this.checksItself || this.lot.spacing >= MIN_SPACING_TO_TURN_BACK;
  }

  /** The crossings that it may touch with no further order. From a road, it may go back to where it came from. */
  get touches(): readonly Crossing[] {
    return this.motion.kind === "atCrossing" ? [this.place.crossing] : this.motion.road;
  }

  /** The robot goes on from its goal, which is now this stop. */
  restart(stop: number): void {
    this.stop = stop;
    this.status = undefined;
    this.sent.clear();
  }

  /** This order, for the present stop. */
  order(action: Action): Order {
    this.sent.add(action);
    return { stop: this.stop, action };
  }

  /** When the robot can leave `place`, at the soonest. */
  readyMs(nowMs: number): number {
    const { motion } = this;
    if (motion.kind === "atCrossing") return nowMs;
    return motion.kind === "atObstacle" ? nowMs + this.wayBackMs() : Math.max(nowMs, motion.dueMs);
  }

  /** Where the robot should be by now, in columns and rows, if it keeps to its usual times. */
  estimate(nowMs: number): { readonly column: number; readonly row: number; readonly heading: Heading } {
    const { place, motion, costs } = this;
    const from = motion.kind === "atCrossing" ? place.crossing : motion.road[0];
    const farthest = motion.kind === "driving" ? 1 : WAY_BACK_SHARE;
    const toGo = "dueMs" in motion ? Math.min(Math.max((motion.dueMs - nowMs) / costs.road, 0), farthest) : farthest;
    const [column, row] = place.crossing.map((to, axis) => to + toGo * (from[axis] - to));
    return { column, row, heading: this.atObstacle ? turned(place.heading, 2) : place.heading };
  }

  /** The crossings between which a camera may see the robot. */
  path(nowMs: number): readonly Crossing[] {
    const { lastRoad } = this;
    const behind = lastRoad && nowMs - lastRoad.leftMs < CAMERA_LAG_MS ? [lastRoad.road[0]] : [];
    return [...behind, ...this.touches];
  }

  /** Throws if the report ends the trip. */
  update(report: Report, askedMs: number, nowMs: number): void {
    const { status } = report;
    const hasChanged = report.stop !== this.stop || status !== this.status;
    this.status = status;
    this.checksItself ||= report.lastAction === Action.SelfCheck;
    this.log.noteReport(askedMs, nowMs);
    this.follow(report, nowMs);
    if (this.isDriving) this.log.extend(status === Status.Delayed);
    // A program that checks itself stops by itself, so its legs are judged only as they end.
    if (this.isDriving && !this.checksItself) this.checkLegs(false);
    const at = this.place.crossing;
    if (status === Status.Lost && this.stop === 0) throw new UserError(notStarted(this.lot));
    if (status === Status.Lost) throw this.gaveUp(lost(at, this.hasBumped, this.lot, this.checksItself));
    if (status === Status.Stuck) throw this.gaveUp(stuck(at));
    if (status === Status.Arrived && !this.sent.has(Action.Finish))
      throw new UserError(`The robot ended its trip at ${at} untold. Check its program.`);
    if (!hasChanged || (status !== Status.Waiting && status !== Status.Arrived)) return;
    this.reach(nowMs);
    if (status === Status.Arrived) this.checkLegs(true);
    this.emit({ kind: status === Status.Waiting ? "waiting" : "arrived", at });
  }

  private get hasBumped(): boolean {
    return this.atObstacle || this.motion.kind === "returning";
  }

  /** Since the last report, the robot may have obeyed an order, and may then have bumped into something. */
  private follow({ stop, status, lastAction }: Report, nowMs: number): void {
    const bumpedNow = (): boolean => status === Status.Bumped && stop === nextStop(this.stop);
    const turn = this.sent.has(lastAction) ? TURNS.indexOf(lastAction) : -1;
    if (stop !== this.stop && !bumpedNow() && turn >= 0) this.obey(turn, nowMs);
    if (bumpedNow() && this.motion.kind !== "atCrossing") this.bump(this.motion.road, nowMs);
    if (stop === this.stop) return;
    throw new UserError(
      "The robot's reports no longer fit the trip. Was its program restarted, or the brick switched off and on? Start again.",
    );
  }

  private obey(quartersLeft: number, nowMs: number): void {
    const { motion, costs } = this;
    const isReturn = motion.kind === "atObstacle";
    if (isReturn) this.motion = { kind: "returning", road: motion.road, dueMs: nowMs + this.wayBackMs() };
    else {
      this.reach(nowMs);
      const heading = turned(this.place.heading, quartersLeft);
      const road: Road = [this.place.crossing, neighbour(this.place.crossing, heading)];
      this.place = { crossing: road[1], heading };
      this.motion = { kind: "driving", road, dueMs: nowMs + turnMs(costs, quartersLeft) + costs.road };
    }
    this.log.begin({ fromIndex: this.route.length - 1, to: this.place.crossing, quartersLeft, isReturn });
    this.countStop();
    this.emit({ kind: "driving", to: this.place.crossing });
  }

  private bump(road: Road, nowMs: number): void {
    this.log.end("bump");
    this.checkLegs(false);
    const name = roadName(road);
    const isBoxedIn = this.hasBumped;
    this.motion = { kind: "atObstacle", road: [road[1], road[0]] };
    this.place = { crossing: road[0], heading: turned(this.place.heading, 2) };
    this.bumps++;
    this.countStop();
    this.state.bump(road, nowMs);
    this.emit({ kind: "bump", road });
    if (isBoxedIn) throw new UserError(`No way is left: the robot is boxed in on ${name}. Clear that road.`);
    if (this.canTurnBack) return;
    const remedy = `Clear ${name}, or lay the crossings at least ${MIN_SPACING_TO_TURN_BACK} mm apart.`;
    throw new UserError(`The robot has no room to turn back on a road of ${this.lot.spacing} mm. ${remedy}`);
  }

  private reach(nowMs: number): void {
    const { motion, place, route } = this;
    if (motion.kind === "atCrossing" || motion.kind === "atObstacle") return;
    this.log.end("crossing");
    this.checkLegs(false);
    if (this.learnsPace) this.costs = learntCosts(this.costs, this.log.legs[this.log.legs.length - 1]);
    if (motion.kind === "driving") this.state.pass(motion.road);
    if (!isSameCrossing(place.crossing, route[route.length - 1])) route.push(place.crossing);
    this.lastRoad = { road: motion.road, leftMs: nowMs };
    this.motion = { kind: "atCrossing" };
  }

  private checkLegs(isOver: boolean): void {
    const anomaly = this.check.findAnomaly(this.log.legs, isOver);
    if (anomaly) throw this.placeUnknown(implausibleLeg(anomaly, this.checksItself), anomaly.since);
  }

  /** The error for a robot that has given up by itself. */
  private gaveUp(failure: TripFailure): UserError {
    const { legs } = this.log;
    return this.placeUnknown(failure, this.check.firstUnproved(legs.filter(({ end }) => end)));
  }

  /** Makes the error, and cuts the route back to the crossing from which the leg `since` began. */
  private placeUnknown({ cause, remedy }: TripFailure, since: Leg | undefined): UserError {
    if (since) this.route.length = since.fromIndex + 1;
    return new UserError(`${cause} It was last sure of its place at ${this.route.at(-1)}. ${remedy}`);
  }

  private countStop(): void {
    this.stop = nextStop(this.stop);
    this.sent.clear();
  }

  private wayBackMs(): number {
    return turnMs(this.costs, 2) + WAY_BACK_SHARE * this.costs.road;
  }
}
